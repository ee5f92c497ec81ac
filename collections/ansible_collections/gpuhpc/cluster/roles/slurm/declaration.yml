---
title: Slurm
when: slurm_enabled | bool
ports: "{{ _slurm_cluster.ports.values() | select | list + [common_mpi_ports | join('-')] }}"
survey:
  shared:
    slurm_identities: "{{ common_identities }}"
    _slurm_fleet: "{{ common_fleet }}"
    _slurm_controllers_settings: "{{ _slurm_cluster_settings if common_is_controller and slurm_enabled | bool else none }}"
    _slurm_lacks_settings: "{{ not common_is_controller and common_controller in ansible_play_hosts_all }}"
  values:
    _slurm_identity: "{{ _slurm_identity }}"
    _slurm_admits_jobs: "{{ _slurm_admits_jobs }}"
  pending:
    the controller's variables were not read: _slurm_lacks_settings
    it has left slurm_compute: slurm_enabled | bool and _slurm_leaves
    the site takes over /etc/hosts or the firewall: slurm_enabled | bool and (_slurm_gives_up_names or _slurm_gives_up_firewall)
  notices: "{{ _slurm_nvlink_summary if slurm_enabled | bool else [] }}"
  artifacts: "{{ {'gpuhpc_cluster': _slurm_artifact} if slurm_enabled | bool else {} }}"
parts:
  settings:
    stage: before
    when: slurm_enabled | bool
    module: slurm_cluster
    args: {cluster: "{{ _slurm_new_settings or omit }}"}
    register: _slurm_cluster

  time_sync:
    when: _slurm_keeps_time
    packages: [chrony]
    files: [{src: chrony.conf.j2, dest: "{{ _slurm_chrony.conf }}", when: _slurm_time_servers | length > 0}]
    units: [{name: "{{ _slurm_chrony.unit }}", files: ["{{ _slurm_chrony.conf }}"]}]
    uninstall: keep
  tools:
    packages: "{{ ['logrotate'] + (['gzip', 'tar'] if common_is_controller else []) }}"
    files:
      - {src: logrotate.j2, dest: /etc/logrotate.d/gpuhpc-slurm, uninstall: keep}
      - {src: needrestart/gpuhpc.conf, dest: /etc/needrestart/conf.d/, when: common_os.family == 'Debian'}
      - {src: slurmctld/gpuhpc.conf, dest: /etc/systemd/system/slurmctld.service.d/, when: common_runs_slurmctld}
  program:
    when: common_is_compute | bool or slurm_manage_hosts_file | bool or _slurm_admits_jobs
    node_program: true
  hooks:
    when: common_is_compute | bool
    files:
      - {src: dispatch, dest: /etc/slurm/hooks/, mode: "0755", uninstall: keep}
      - {src: 20-lost-jobs, dest: /etc/slurm/hooks/health.d/, mode: "0755"}
  logind:
    when: common_is_compute | bool
    files: [{src: logind/gpuhpc.conf, dest: /etc/systemd/logind.conf.d/}]
    check: '[ "$({{ _slurm_ask_logind }})" != "b true" ]'
  folders:
    files: [{src: tmpfiles.conf.j2, dest: /etc/tmpfiles.d/gpuhpc-slurm.conf}]
    module: slurm_folders
    args: {rules: /etc/tmpfiles.d/gpuhpc-slurm.conf}
    says: Slurm's folders and links made

  hardware:
    module: slurm_node
    args:
      identity: "{{ _slurm_identity }}"
      compute: "{{ common_is_compute }}"
      login: "{{ common_is_login }}"
      cuda_release: "{{ _slurm_fleet.cuda_release or omit }}"
      groups: "{{ group_names }}"
      node_conf: "{{ slurm_node_conf }}"
      gpu_aliases: "{{ slurm_gpu_aliases }}"
      gpu_shards: "{{ slurm_gpu_shards }}"
      private_shm: "{{ slurm_private_shm }}"
      mig_strategy: "{{ mig_strategy | default(omit) }}"
      slurmd_parameters: "{{ hostvars[common_controller].slurm_conf | default(slurm_conf) | gpuhpc.cluster._slurm_value('SlurmdParameters', '') }}"
      reserved_memory_mb: "{{ omit if slurm_reserved_memory_mb == 'auto' else slurm_reserved_memory_mb }}"
    register: _slurm_node
  # They tell jobs about their GPUs, and which interface leads to the other nodes.
  job_hooks:
    when: common_is_compute | bool
    files:
      - {src: gpus-hook.j2, dest: /etc/slurm/hooks/task-prolog.d/20-gpus, mode: "0755", when: _slurm_node.record.found.gpus | length > 0}
      - {copy: 22-memory, dest: /etc/slurm/hooks/task-prolog.d/, mode: "0755"}
      - {src: network-hook.j2, dest: /etc/slurm/hooks/task-prolog.d/25-network, mode: "0755"}
    uninstall: keep

  # slurm_cluster starts it, once it has a configuration.
  slurmctld:
    when: common_is_controller
    units: [{name: slurmctld, files: [/usr/sbin/slurmctld, "{{ _slurm_pmix_library }}"], start: false}]
    action: restart
  cluster:
    stage: after
    when: slurm_enabled | bool
    module: slurm_cluster
    args:
      nodes: "{{ _slurm_cabled_records }}"
      cluster: "{{ _slurm_new_settings or omit }}"
      accept_hardware: "{{ slurm_accept_hardware | gpuhpc.cluster._as_list }}"
      accept_job_loss: "{{ slurm_accept_job_loss | gpuhpc.cluster._as_list }}"
      strand_jobs: "{{ mig_strand_jobs | default(false) }}"
    register: _slurm_cluster
    pending: _slurm_cluster.alarms | length > 0 or _slurm_cluster.pending | length > 0

  # They follow the controller's list of hosts.
  name_units:
    when: slurm_manage_hosts_file | bool
    files:
      - {src: gpuhpc-names.service.j2, dest: /etc/systemd/system/gpuhpc-names.service}
      - {src: gpuhpc-names.path.j2, dest: /etc/systemd/system/gpuhpc-names.path}
    units: [{name: gpuhpc-names.path}]
  hosts_file:
    when: slurm_manage_hosts_file | bool
    module: cluster_hosts
    args:
      # As one item, because Ansible would template each line again for each host.
      lines: "{{ [_slurm_cluster.hosts_block] | select }}"
      address: "{{ _slurm_own_address or omit }}"
      own_names: "{{ _slurm_own_names }}"
    says: the cluster listed in /etc/hosts
  firewall:
    when: slurm_manage_firewall | bool and common_host.firewall is not none
    module: cluster_firewall
    args:
      firewall: "{{ common_host.firewall }}"
      address: "{{ _slurm_identity.address }}"
      sources: "{{ _slurm_cluster.firewall_sources }}"
      ports: "{{ lookup('gpuhpc.cluster.declared', 'ports') }}"
      peers: "{{ _slurm_cluster.job_networks if _slurm_admits_jobs else [] }}"
    says: the cluster's rules set in {{ common_host.firewall }}
  # They let in the nodes that a run under --limit adds.
  firewall_units:
    when: _slurm_admits_jobs
    files:
      - {src: gpuhpc-firewall.service.j2, dest: /etc/systemd/system/gpuhpc-firewall.service}
      - {src: gpuhpc-firewall.path.j2, dest: /etc/systemd/system/gpuhpc-firewall.path}
    units: [{name: gpuhpc-firewall.path}]

  slurmd:
    when: common_is_compute | bool
    files: [{src: slurmd/gpuhpc.conf, dest: /etc/systemd/system/slurmd.service.d/}]
    units:
      - name: slurmd
        files: [/usr/sbin/slurmd, /etc/systemd/system/slurmd.service.d/gpuhpc.conf, /run/gpuhpc/tmp-relinked, "{{ _slurm_pmix_library }}"]
    action: restart
  sackd:
    when: not common_is_compute | bool and not common_is_controller
    files: [{src: sackd/gpuhpc.conf, dest: /etc/systemd/system/sackd.service.d/}]
    units: [{name: sackd, files: [/usr/sbin/sackd, /etc/systemd/system/sackd.service.d/gpuhpc.conf, "{{ _slurm_pmix_library }}"]}]
    action: restart
  health:
    # The health role's defaults are seen only in a play that has it.
    when: common_is_compute | bool and health_enabled | default(false) | bool and health_fatal_xids is defined
    module: node_health
    args:
      expected: "{{ _slurm_cluster.expected[_slurm_identity.name] }}"
      fatal_xids: "{{ health_fatal_xids | gpuhpc.cluster._as_list }}"
      timeout_seconds: "{{ health_timeout_seconds }}"
    register: slurm_health
    notes: "{{ slurm_health.faults }}"
  registration:
    stage: after
    when: slurm_enabled | bool
    module: slurm_ready
    args:
      nodes: "{{ _slurm_records | selectattr('found') | map(attribute='name') }}"
      reshaped: "{{ _slurm_cluster.reshaped | difference(_slurm_cluster.pending) }}"
      health: "{{ dict(_slurm_checked | map(attribute='_slurm_node.record.name') | zip(_slurm_checked | map(attribute='slurm_health'))) }}"
      is_maintaining: "{{ common_playbook | default('') == 'playbooks/maintain.yml' }}"
      timeout_seconds: "{{ slurm_register_timeout_seconds }}"
