---
- name: Let the backup controller take over, and the primary take back
  ansible.builtin.import_playbook: gpuhpc.cluster.failover
