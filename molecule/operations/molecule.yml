---
ansible:
  env:
    LAB_SITE: operations
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/molecule/operations/inventory
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/inventories/lab
