---
- name: Run the collection's preview playbook
  ansible.builtin.import_playbook: gpuhpc.cluster.preview
