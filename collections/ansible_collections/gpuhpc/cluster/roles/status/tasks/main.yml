---
- name: Read the nodes' states
  gpuhpc.cluster.converge:
    parts: [nodes]
  delegate_to: "{{ _status_controller }}"
  run_once: true
  register: _status_nodes
  when: _status_reaches_controller

- name: Sum up
  ansible.builtin.import_tasks: summary.yml
  vars:
    status_nodes: "{{ _status_nodes }}"
