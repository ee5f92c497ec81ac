---
ansible:
  env:
    LAB_SITE: single-node
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/inventories/single-node
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/inventories/lab
