---
- name: List the cluster in /etc/hosts, and open the firewall to it
  gpuhpc.cluster.converge:
    parts: [name_units, hosts_file, firewall, firewall_units]

- name: Leave /etc/hosts to the site from now on
  gpuhpc.cluster.converge:
    parts: [name_units]
    remove: true
  when: _slurm_gives_up_names

- name: Leave the firewall to the site from now on
  gpuhpc.cluster.converge:
    parts: [firewall_units]
    remove: true
  when: _slurm_gives_up_firewall

- name: Name the hosts whose firewall has yet to learn of the new ones
  ansible.builtin.debug:
    msg: >-
      The cluster has a new subnet or public address. For the firewalls of the other hosts, run site.yml again
      with --limit '{{ _slurm_left_out | join(',') }}'.
  run_once: true
  when: _slurm_cluster.has_new_sources and _slurm_left_out | length > 0
  vars:
    _slurm_left_out: "{{ common_recorded_hosts | difference(ansible_play_hosts_all) }}"
