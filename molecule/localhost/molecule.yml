---
# Ansible runs inside the lab host, so the test starts it.
ansible:
  env:
    LAB_SITE: localhost
scenario:
  test_sequence: [destroy, create, verify, destroy]
