---
_users_declared: "{{ hostvars[common_controller].users_local | default(users_local) | gpuhpc.cluster._users }}"
_users_exist: "{{ _users_declared is truthy or common_controller_facts.has_user_record }}"
_users_directory: "{{ common_host.directory_service or common_controller_facts.directory_service or directory_uri | default([]) }}"
_users_apply: "{{ users_enabled | bool and _users_exist and _users_directory is falsy }}"
_users_ended: "{{ users_end_jobs_of | gpuhpc.cluster._as_list }}"
_users_accounting_follows: >-
  {{ 'gpuhpc.cluster.accounting' in ansible_play_role_names and common_controller in ansible_play_hosts_all
     and ansible_run_tags | intersect(['all', 'tagged', 'accounting', 'slurm', 'mig']) is truthy
     and ansible_skip_tags | intersect(['accounting', 'slurm', 'mig']) is falsy }}
