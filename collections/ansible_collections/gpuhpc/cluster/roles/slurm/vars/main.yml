---
_slurm_identity: "{{ slurm_identities[inventory_hostname] }}"
_slurm_conf_server: "{{ _slurm_cluster.controller_addresses | product([_slurm_cluster.ports.slurmctld.split('-')[0]]) | map('join', ':') | join(',') }}"
# Those of this batch alone: maintain.yml changes nodes one batch after another.
_slurm_records: "{{ common_batch | selectattr('_slurm_node', 'defined') | map(attribute='_slurm_node.record') }}"
_slurm_cabled_records: "{{ _slurm_records | gpuhpc.cluster._with_cables(ansible_play_batch, hostvars) }}"
slurm_runs_imex: "{{ _slurm_cluster.imex_addresses | default([]) | length > 0 and _slurm_identity.address in _slurm_cluster.imex_addresses }}"
_slurm_checked: "{{ common_batch | selectattr('slurm_health.faults', 'defined') }}"
_slurm_own_address: "{{ _slurm_identity.address if _slurm_cluster.host_count > 1 else '' }}"
_slurm_own_names: ["{{ _slurm_identity.name }}", "{{ _slurm_identity.hostname.split('.')[0] }}"]
_slurm_node_manifest: "{{ '/etc/slurm' if common_runs_slurmctld else '/run/slurm/conf' }}/gpuhpc-nodes.conf"
_slurm_admits_jobs: >-
  {{ slurm_manage_firewall | bool and common_host.firewall is not none and (common_is_compute | bool or common_is_login | bool) }}
# The daemons load the PMIx plugin only at their start, and only if this is there.
_slurm_pmix_library: >-
  {{ '/usr/lib64' if common_os.family == 'RedHat' else '/usr/lib/' ~ common_os.architecture ~ '-linux-gnu' }}/libpmix.so.2
_slurm_nvlink_summary: >-
  {{ _slurm_records | gpuhpc.cluster._nvlink_summary(
     hostvars[common_controller].slurm_build_nvlink_guarantee | default(slurm_build_nvlink_guarantee | default(false)) | bool) }}
_slurm_hooks: /etc/slurm/hooks
_slurm_hook_names: [prolog, epilog, task-prolog, health]
_slurm_submit_parts:
  - job_submit/requests.lua
  - job_submit/whole_gpus.lua
  - job_submit/slices.lua
  - job_submit/offers.lua
  - job_submit/caps.lua
  - job_submit/changes.lua
  - job_submit/users.lua
  - job_submit/services.lua
  - job_submit/hooks.lua
_slurm_line_break: "\n"
# Outside site.yml the accounting role's default is not seen, and the controller's state counts.
_slurm_has_accounting: "{{ accounting_enabled | default(common_host.has_accounting) | bool }}"
_slurm_declared_keys: "{{ lookup('gpuhpc.cluster.declared', 'slurm_keys', given={'accounting_enabled': _slurm_has_accounting}) }}"

_slurm_cluster_settings:
  controller:
    hostname: "{{ _slurm_identity.hostname.split('.')[0] }}"
    address: "{{ _slurm_identity.address }}"
  backup_controller: >-
    {{ common_backup_controller and common_backup_controller | gpuhpc.cluster._backup_controller(
       slurm_identities, failover_folder | default(''), common_host.recorded_backup) or none }}
  base_files:
    slurm.conf: "{{ lookup('gpuhpc.cluster.rendered', 'slurm.conf.j2') | gpuhpc.cluster._with_declared_keys(_slurm_declared_keys) }}"
    cgroup.conf: "{{ lookup('gpuhpc.cluster.rendered', 'cgroup.conf.j2') }}"
    gres.conf: "{{ lookup('gpuhpc.cluster.rendered', 'gres.conf.j2') }}"
    job_submit.lua: "{{ query('ansible.builtin.file', *_slurm_submit_parts, rstrip=false) | join(_slurm_line_break) }}"
  slurm_conf: "{{ slurm_conf }}"
  cgroup_conf: "{{ slurm_cgroup_conf }}"
  partitions: "{{ slurm_partitions }}"
  extra_files: "{{ slurm_extra_files }}"
  topology: "{{ slurm_topology }}"
  wants_imex: "{{ imex_enabled | default(true) | bool }}"

_slurm_time_servers: "{{ slurm_time_servers | gpuhpc.cluster._as_list }}"
_slurm_chrony_by_family:
  Debian: {unit: chrony, conf: /etc/chrony/chrony.conf}
  RedHat: {unit: chronyd, conf: /etc/chrony.conf}
_slurm_chrony: "{{ _slurm_chrony_by_family[common_os.family] }}"

_slurm_is_installed: "{{ ('slurm' if common_os.family == 'RedHat' else 'slurm-smd') in common_host.packages }}"
_slurm_keeps_time: "{{ slurm_manage_time_sync | bool and (common_host.time_services | length == 0 or _slurm_time_servers | length > 0) }}"
_slurm_leaves: "{{ common_host.is_slurm_node and not common_is_compute | bool }}"
_slurm_gives_up_names: "{{ not slurm_manage_hosts_file | bool and common_host.refreshes_names }}"
_slurm_gives_up_firewall: "{{ not _slurm_admits_jobs and common_host.refreshes_firewall }}"
# A delegated task sees some node's variables, not the controller's. None keeps the settings that are on record.
_slurm_new_settings: "{{ _slurm_controllers_settings | default(hostvars[common_controller]._slurm_controllers_settings | default(none)) }}"
_slurm_artifact:
  nodes: "{{ _slurm_cluster.files['slurm.conf'] | regex_findall('^NodeName=.*', multiline=true) }}"
  partitions: "{{ _slurm_cluster.files['slurm.conf'] | regex_findall('^PartitionName=.*', multiline=true) }}"
  added: "{{ _slurm_cluster.added }}"
  pending: "{{ _slurm_cluster.pending }}"
  alarms: "{{ _slurm_cluster.alarms }}"
  nvlink: "{{ _slurm_nvlink_summary }}"
_slurm_ask_logind: busctl get-property org.freedesktop.login1 /org/freedesktop/login1 org.freedesktop.login1.Manager RemoveIPC
