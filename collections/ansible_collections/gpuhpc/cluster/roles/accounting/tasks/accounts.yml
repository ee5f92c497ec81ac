---
- name: Register the cluster, and keep its accounts, members and quotas
  gpuhpc.cluster.slurm_accounts:
    settings: "{{ _accounting_settings }}"
    planned_members: "{{ _users_ids.members | default({}) }}"
