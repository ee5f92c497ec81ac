---
_access_runs_jobs: "{{ common_is_compute | bool and _access_is_lifted is not defined }}"
_access_has_other_duty: "{{ common_is_login | bool or common_runs_slurmctld }}"
_access_adopts: "{{ access_ssh_needs_job | bool and _access_runs_jobs and not _access_has_other_duty }}"
_access_hides: "{{ access_hide_gpus | bool and _access_runs_jobs and _access_has_other_duty }}"
_access_users_file: /etc/security/gpuhpc-admin-users
_access_groups_file: /etc/security/gpuhpc-admin-groups
_access_pam_package: "{{ 'slurm-pam_slurm' if common_os.family == 'RedHat' else 'slurm-smd-libpam-slurm-adopt' }}"
# Admins jump over each rule, as does everyone if a list cannot be read.
_access_is_listed: pam_listfile.so quiet onerr=succeed sense=allow
_access_has_rules: "{{ _access_adopts or _access_hides or common_host.has_ssh_rules }}"
_access_shares_controller: "{{ common_runs_slurmctld and common_is_login | bool and groups | gpuhpc.cluster._cluster_members | length > 1 }}"
_access_limits: "{{ _access_shares_controller if access_login_limits | lower == 'auto' else access_login_limits | bool }}"
_access_makes_keys: "{{ access_node_keys | bool and not common_is_controller_only | bool }}"
_access_left: >-
  {{ ['limits'] * (not _access_limits and '/usr/local/sbin/gpuhpc-limit-login' in common_host.files)
     + ['node_keys'] * (not _access_makes_keys and '/usr/local/bin/gpuhpc-node-key' in common_host.files) }}
_access_needs_policy: "{{ _access_adopts and common_host.has_selinux and selinux_enabled | default(true) | bool }}"
_access_admins: "{{ [common_host.login_user.name, ansible_user | default(none)] | select | unique }}"
