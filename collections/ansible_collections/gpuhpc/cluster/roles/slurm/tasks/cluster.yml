---
# The delegated task below sees some node's variables, not the controller's.
- name: Take the cluster's settings from the controller's variables
  ansible.builtin.set_fact:
    _slurm_controllers_settings: "{{ _slurm_cluster_settings }}"
  when: _common_is_controller

# First of all daemons: after an upgrade, neither new commands nor new nodes can talk to an old slurmctld.
- name: Restart slurmctld if its program has changed
  gpuhpc.cluster.daemon:
    name: slurmctld
    files: [/usr/sbin/slurmctld, "{{ _slurm_pmix_library }}"]
    start: false
  register: _slurm_controller_run
  when: _common_is_controller

- name: Record the nodes, then write and load the configuration
  gpuhpc.cluster.slurm_cluster:
    nodes: "{{ _slurm_records }}"
    cluster: "{{ hostvars[common_controller]._slurm_controllers_settings | default(omit) }}"
    accept_hardware: "{{ slurm_accept_hardware | gpuhpc.cluster._as_list }}"
  delegate_to: "{{ common_controller }}"
  run_once: true
  register: _slurm_cluster

- name: End the restore or adoption
  ansible.builtin.file:
    path: /var/lib/gpuhpc/takeover.json
    state: absent
  when: _common_host.takeover is not none

- name: Show the NVLink groups
  ansible.builtin.debug:
    msg: "{{ _slurm_nvlink_summary }}"
  run_once: true
  when: _slurm_nvlink_summary | length > 0

- name: Return the cluster as an artifact
  ansible.builtin.set_stats:
    data:
      gpuhpc_cluster:
        nodes: "{{ _slurm_cluster.files['slurm.conf'] | regex_findall('^NodeName=.*', multiline=true) }}"
        partitions: "{{ _slurm_cluster.files['slurm.conf'] | regex_findall('^PartitionName=.*', multiline=true) }}"
        added: "{{ _slurm_cluster.added }}"
        pending: "{{ _slurm_cluster.pending }}"
        alarms: "{{ _slurm_cluster.alarms }}"
        nvlink: "{{ _slurm_nvlink_summary }}"
    aggregate: false
  run_once: true
