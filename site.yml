---
- name: Run the collection's site playbook
  ansible.builtin.import_playbook: gpuhpc.cluster.site
