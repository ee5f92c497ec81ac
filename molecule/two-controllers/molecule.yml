---
ansible:
  env:
    LAB_SITE: two-controllers
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/inventories/two-controllers
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/inventories/lab
  playbooks:
    create: ../shared/create_built.yml
    side_effect: ../shared/snapshot.yml
scenario:
  test_sequence: [destroy, create, converge, idempotence, side_effect, verify, destroy]
