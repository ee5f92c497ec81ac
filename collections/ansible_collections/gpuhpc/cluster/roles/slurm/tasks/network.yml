---
- name: List the cluster's hosts that DNS does not know
  gpuhpc.cluster.cluster_hosts:
    lines: "{{ _slurm_cluster.hosts_lines }}"
    address: "{{ _slurm_identity.address if _slurm_cluster.host_count > 1 else omit }}"
    own_names: ["{{ _slurm_identity.name }}", "{{ _slurm_identity.hostname.split('.')[0] }}"]
  when: slurm_manage_hosts_file | bool

- name: Open Slurm's and MPI's ports to the cluster
  gpuhpc.cluster.cluster_firewall:
    firewall: "{{ _common_host.firewall }}"
    address: "{{ _slurm_identity.address }}"
    sources: "{{ _slurm_cluster.firewall_sources }}"
    ports: "{{ _slurm_cluster.ports.values() | select | list + [_common_mpi_ports | join('-')] }}"
  when: slurm_manage_firewall | bool and _common_host.firewall is not none

- name: Name the hosts that have yet to learn of the new ones
  ansible.builtin.debug:
    msg: >-
      {{ _slurm_cluster.added | gpuhpc.cluster.hostlist }} joined. For /etc/hosts and the firewall of the others, run
      site.yml again with --limit '{{ _slurm_left_out | join(',') }}'.
  run_once: true
  when: _slurm_cluster.added | length > 0 and _slurm_left_out | length > 0
  vars:
    _slurm_left_out: >-
      {{ hostvars[common_controller].ansible_facts.gpuhpc.recorded_hosts.values() | map(attribute='inventory_name')
         | difference(ansible_play_hosts_all) }}
