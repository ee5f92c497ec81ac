---
# The tests run site.yml, first without one node.
ansible:
  env:
    LAB_SITE: across-nodes
scenario:
  test_sequence: [destroy, create, verify, destroy]
