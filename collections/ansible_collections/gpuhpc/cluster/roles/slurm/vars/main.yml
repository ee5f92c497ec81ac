---
_slurm_identity: "{{ _slurm_identities[inventory_hostname] }}"
_slurm_daemon: "{{ 'slurmd' if common_is_compute | bool else 'sackd' }}"
_slurm_has_node_daemon: "{{ common_is_compute | bool or not _common_is_controller }}"
_slurm_conf_server: "{{ _slurm_cluster.controller_address }}:{{ _slurm_cluster.ports.slurmctld.split('-')[0] }}"
# Those of this batch alone: maintain.yml changes nodes one batch after another.
_slurm_records: >-
  {{ ansible_play_batch | map('extract', hostvars) | selectattr('_slurm_node', 'defined') | map(attribute='_slurm_node.record') }}
_slurm_checked: "{{ ansible_play_batch | map('extract', hostvars) | selectattr('_slurm_health.faults', 'defined') }}"
_slurm_own_address: "{{ _slurm_identity.address if _slurm_cluster.host_count > 1 else '' }}"
_slurm_own_names: ["{{ _slurm_identity.name }}", "{{ _slurm_identity.hostname.split('.')[0] }}"]
_slurm_name_units: [/etc/systemd/system/gpuhpc-names.path, /etc/systemd/system/gpuhpc-names.service]
_slurm_firewall_units: [/etc/systemd/system/gpuhpc-firewall.path, /etc/systemd/system/gpuhpc-firewall.service]
_slurm_node_notes: "{{ '/etc/slurm' if _common_is_controller else '/run/slurm/conf' }}/gpuhpc-nodes.conf"
_slurm_admits_jobs: >-
  {{ slurm_manage_firewall | bool and _common_host.firewall is not none and (common_is_compute | bool or common_is_login | bool) }}
# The daemons load the PMIx plugin only at their start, and only if this is there.
_slurm_pmix_library: >-
  {{ '/usr/lib64' if _common_os.family == 'RedHat' else '/usr/lib/' ~ _common_os.architecture ~ '-linux-gnu' }}/libpmix.so.2
_slurm_nvlink_summary: >-
  {{ _slurm_records | gpuhpc.cluster._nvlink_summary(
     hostvars[common_controller].slurm_build_nvlink_guarantee | default(slurm_build_nvlink_guarantee | default(false)) | bool) }}
_slurm_hooks: /etc/slurm/hooks
_slurm_hook_names: [prolog, epilog, task-prolog, health]
_slurm_submit_parts:
  [job_submit/requests.lua, job_submit/slices.lua, job_submit/offers.lua, job_submit/caps.lua, job_submit/hooks.lua]
_slurm_line_break: "\n"
# Outside site.yml the accounting role's default is not seen, and the controller's state counts.
_slurm_has_accounting: "{{ accounting_enabled | default(_common_host.has_accounting) | bool }}"
_slurm_accounts: "{{ (accounting_accounts | default({}) if _slurm_has_accounting else {}) | gpuhpc.cluster._accounts }}"

_slurm_cluster_settings:
  controller:
    hostname: "{{ _slurm_identity.hostname.split('.')[0] }}"
    address: "{{ _slurm_identity.address }}"
  base_files:
    slurm.conf: "{{ lookup('ansible.builtin.template', 'slurm.conf.j2') }}"
    cgroup.conf: "{{ lookup('ansible.builtin.template', 'cgroup.conf.j2') }}"
    gres.conf: "{{ lookup('ansible.builtin.template', 'gres.conf.j2') }}"
    job_submit.lua: "{{ query('ansible.builtin.file', *_slurm_submit_parts, rstrip=false) | join(_slurm_line_break) }}"
  slurm_conf: "{{ slurm_conf }}"
  cgroup_conf: "{{ slurm_cgroup_conf }}"
  partitions: "{{ slurm_partitions }}"
  extra_files: "{{ slurm_extra_files }}"

# A destination that ends in / is made if need be, and takes the template's own name.
_slurm_files:
  - {src: tmpfiles.conf.j2, dest: /etc/tmpfiles.d/gpuhpc-slurm.conf, wanted: true}
  - {src: logrotate.j2, dest: /etc/logrotate.d/gpuhpc-slurm, wanted: true}
  - {src: dispatch, dest: "{{ _slurm_hooks }}/", mode: "0755", wanted: "{{ common_is_compute | bool }}"}
  - {src: 20-lost-jobs, dest: "{{ _slurm_hooks }}/health.d/", mode: "0755", wanted: "{{ common_is_compute | bool }}"}
  - {src: slurmctld/gpuhpc.conf, dest: /etc/systemd/system/slurmctld.service.d/, wanted: "{{ _common_is_controller }}"}
  - {src: logind/gpuhpc.conf, dest: /etc/systemd/logind.conf.d/, wanted: "{{ common_is_compute | bool }}"}
  - {src: needrestart/gpuhpc.conf, dest: /etc/needrestart/conf.d/, wanted: "{{ _common_os.family == 'Debian' }}"}

_slurm_time_servers: "{{ slurm_time_servers | gpuhpc.cluster._as_list }}"
_slurm_chrony_by_family:
  Debian: {unit: chrony, conf: /etc/chrony/chrony.conf}
  RedHat: {unit: chronyd, conf: /etc/chrony.conf}
_slurm_chrony: "{{ _slurm_chrony_by_family[_common_os.family] }}"

_slurm_is_installed: "{{ ('slurm' if _common_os.family == 'RedHat' else 'slurm-smd') in _common_host.packages }}"
