---
ansible:
  env:
    LAB_SITE: demo
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/inventories/demo
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/inventories/lab
scenario:
  test_sequence: [destroy, create, verify bare, converge, idempotence, verify tests, destroy]
