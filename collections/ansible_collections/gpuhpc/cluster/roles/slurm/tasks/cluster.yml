---
- name: Take the cluster's settings from the controller's variables
  ansible.builtin.set_fact:
    _slurm_controllers_settings: "{{ _slurm_cluster_settings }}"
  when: common_is_controller

# First of all daemons: after an upgrade, neither new commands nor new nodes can talk to an old slurmctld.
- name: Restart slurmctld if its program has changed
  gpuhpc.cluster.converge:
    parts: [slurmctld]

- name: Record the nodes, then write and load the configuration
  gpuhpc.cluster.converge:
    parts: [cluster]
  delegate_to: "{{ common_controller }}"
  run_once: true
  register: _slurm_cluster

- name: Put what the configuration means for each host in the summary
  gpuhpc.cluster.report:
    hosts: "{{ item.hosts }}"
    action: "{{ item.action }}"
    pending: "{{ item.pending | default(omit) }}"
    next: "{{ item.next | default(omit) }}"
  loop: "{{ _slurm_cluster | gpuhpc.cluster._configuration_reports(slurm_identities, common_controller) }}"
  loop_control:
    label: "{{ item.action }}"
  run_once: true

- name: End the restore or adoption
  ansible.builtin.file:
    path: /var/lib/gpuhpc/takeover.json
    state: absent
  when: common_host.takeover is not none

- name: Show the NVLink groups
  ansible.builtin.debug:
    msg: "{{ _slurm_nvlink_summary }}"
  run_once: true
  when: _slurm_nvlink_summary | length > 0

- name: Return the cluster as an artifact
  ansible.builtin.set_stats:
    data:
      gpuhpc_cluster: "{{ _slurm_artifact }}"
    aggregate: false
  run_once: true
