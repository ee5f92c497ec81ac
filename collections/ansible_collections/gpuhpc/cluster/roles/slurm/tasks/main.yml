---
- name: Stand aside when switched off
  ansible.builtin.meta: end_role
  when: not slurm_enabled | bool

- name: End a check before Slurm is installed
  ansible.builtin.include_tasks: not_installed.yml
  when: _common_is_check and not _slurm_is_installed

- name: Stop if the controller has failed
  ansible.builtin.fail:
    msg: "{{ inventory_hostname }} cannot join, because {{ common_controller }} failed above. Fix that and run again."
  when: common_controller in ansible_play_hosts_all and common_controller not in ansible_play_hosts

- name: Set up time sync
  ansible.builtin.include_tasks: time_sync.yml
  when: slurm_manage_time_sync | bool and (_common_host.time_services | length == 0 or _slurm_time_servers | length > 0)

- name: Prepare the host
  ansible.builtin.import_tasks: host.yml

- name: Describe the host
  ansible.builtin.import_tasks: discover.yml

- name: Tell jobs about their GPUs
  gpuhpc.cluster.managed_file:
    src: gpus-hook.j2
    dest: "{{ _slurm_hooks }}/task-prolog.d/20-gpus"
    mode: "0755"
  when: _slurm_node.record.found.gpus | default([]) | length > 0

- name: Tell jobs which interface leads to the other nodes
  gpuhpc.cluster.managed_file:
    src: network-hook.j2
    dest: "{{ _slurm_hooks }}/task-prolog.d/25-network"
    mode: "0755"
  when: common_is_compute | bool

- name: Configure the cluster
  ansible.builtin.import_tasks: cluster.yml

- name: Connect the hosts
  ansible.builtin.import_tasks: network.yml

- name: Join the cluster
  ansible.builtin.import_tasks: join.yml
