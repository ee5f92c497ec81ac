---
# Shared by all scenarios. Each adds its LAB_SITE and its inventory.
prerun: false
dependency:
  enabled: false
ansible:
  cfg:
    defaults:
      collections_path: ${MOLECULE_PROJECT_DIRECTORY}/collections
      inventory_plugins: ${MOLECULE_PROJECT_DIRECTORY}/plugins/inventory
      interpreter_python: auto_silent
      callback_result_format: yaml
      display_skipped_hosts: false
    connection:
      pipelining: true
  playbooks:
    create: ../shared/create.yml
    converge: ../../site.yml
    destroy: ../shared/destroy.yml
verifier:
  name: testinfra
  options:
    v: true
scenario:
  test_sequence: [destroy, create, converge, idempotence, verify, destroy]
