---
# The tests build the cluster with the released commit first.
ansible:
  env:
    LAB_SITE: upgrade
scenario:
  test_sequence: [destroy, create, verify, destroy]
