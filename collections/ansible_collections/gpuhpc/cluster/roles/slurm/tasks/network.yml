---
- name: Keep /etc/hosts
  when: slurm_manage_hosts_file | bool
  block:
    - name: Install the units that follow the controller's list
      gpuhpc.cluster.managed_file:
        src: "{{ item | basename }}.j2"
        dest: "{{ item }}"
      loop: "{{ _slurm_name_units }}"
      register: _slurm_name_units_installed

    - name: Run them
      gpuhpc.cluster.daemon:
        name: gpuhpc-names.path
        files: []
      when:
        - _common_host.refreshes_names or not _common_is_check
        - _slurm_name_units_installed is changed or 'gpuhpc-names.path' not in _common_host.settled_units

    - name: List the cluster's hosts
      gpuhpc.cluster.cluster_hosts:
        lines: "{{ _slurm_cluster.hosts_lines }}"
        address: "{{ _slurm_own_address or omit }}"
        own_names: "{{ _slurm_own_names }}"

- name: Leave /etc/hosts to the site from now on
  when: not slurm_manage_hosts_file | bool and _common_host.refreshes_names
  block:
    - name: Stop following the controller's list
      ansible.builtin.systemd_service:
        name: gpuhpc-names.path
        state: stopped
        enabled: false

    - name: Remove the units
      ansible.builtin.file:
        path: "{{ item }}"
        state: absent
      loop: "{{ _slurm_name_units }}"

- name: Open Slurm's ports to the cluster, and all ports to its jobs
  gpuhpc.cluster.cluster_firewall:
    firewall: "{{ _common_host.firewall }}"
    address: "{{ _slurm_identity.address }}"
    sources: "{{ _slurm_cluster.firewall_sources }}"
    ports: "{{ _slurm_cluster.ports.values() | select | list + [_common_mpi_ports | join('-')] }}"
    peers: "{{ _slurm_cluster.job_networks if _slurm_admits_jobs else [] }}"
  when: slurm_manage_firewall | bool and _common_host.firewall is not none

- name: Have the firewall follow the controller's list, or stop that
  ansible.builtin.include_tasks: firewall_units.yml
  when: _slurm_admits_jobs or _common_host.refreshes_firewall

- name: Name the hosts whose firewall has yet to learn of the new ones
  ansible.builtin.debug:
    msg: >-
      The cluster has a new subnet or public address. For the firewalls of the other hosts, run site.yml again
      with --limit '{{ _slurm_left_out | join(',') }}'.
  run_once: true
  when: _slurm_cluster.has_new_sources and _slurm_left_out | length > 0
  vars:
    _slurm_left_out: >-
      {{ hostvars[common_controller].ansible_facts.gpuhpc.recorded_hosts.values() | map(attribute='inventory_name')
         | difference(ansible_play_hosts_all) }}
