---
- name: Accept new machines
  ansible.builtin.import_playbook: gpuhpc.cluster.burn_in
