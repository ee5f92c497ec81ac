---
ansible:
  env:
    LAB_SITE: driverless
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/molecule/driver/hosts.ini
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/inventories/lab
# The run must stop and ask for a reboot, so the test starts it.
scenario:
  test_sequence: [destroy, create, verify, destroy]
