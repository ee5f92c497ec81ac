---
- name: Inspect the hosts
  ansible.builtin.import_role:
    name: gpuhpc.cluster.common
    tasks_from: inspect

- name: Inspect the controller
  ansible.builtin.import_role:
    name: gpuhpc.cluster.common
    tasks_from: inspect_controller

- name: List every blocker
  gpuhpc.cluster.preflight:
    stage: hosts
  run_once: true
  register: _preflight_result
