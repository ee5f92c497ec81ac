---
- name: Run the collection's validate playbook
  ansible.builtin.import_playbook: gpuhpc.cluster.validate
