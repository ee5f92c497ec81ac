---
- name: Skip the role when switched off, and where users do not log in
  ansible.builtin.meta: end_role
  when: not _guide_applies

- name: Read the cluster's records
  gpuhpc.cluster.converge:
    parts: [records]
  delegate_to: "{{ common_controller }}"
  run_once: true
  register: _guide_facts

- name: Write the guide and the banner
  gpuhpc.cluster.converge:
    parts: [guide]
