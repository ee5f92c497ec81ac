---
- name: Run the collection's preflight playbook
  ansible.builtin.import_playbook: gpuhpc.cluster.preflight
