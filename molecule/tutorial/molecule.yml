---
# The test runs the tutorial's own commands.
ansible:
  env:
    LAB_SITE: tutorial
scenario:
  test_sequence: [destroy, create, verify, destroy]
