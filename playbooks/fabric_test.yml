---
- name: Find the nodes whose network is slow
  ansible.builtin.import_playbook: gpuhpc.cluster.fabric_test
