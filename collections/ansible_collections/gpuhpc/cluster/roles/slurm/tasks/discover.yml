---
- name: Read the records, unless preflight has
  ansible.builtin.import_tasks: ../../common/tasks/inspect_controller.yml
  when: _preflight_has_run is not defined

- name: Try the new hosts' addresses, unless preflight has
  ansible.builtin.import_tasks: ../../common/tasks/prove_addresses.yml
  when: _preflight_has_run is not defined

- name: Choose node names and addresses
  ansible.builtin.set_fact:
    _slurm_identities: >-
      {{ ansible_play_hosts | gpuhpc.cluster._identities(hostvars, groups, common_controller,
         hostvars[common_controller].slurm_subnet | default(slurm_subnet)) }}
    _slurm_fleet: "{{ ansible_play_hosts_all | union([common_controller]) | gpuhpc.cluster._fleet(hostvars) }}"
  run_once: true

- name: Discover the hardware
  gpuhpc.cluster.slurm_node:
    identity: "{{ _slurm_identity }}"
    compute: "{{ common_is_compute }}"
    login: "{{ common_is_login }}"
    cuda_release: "{{ _slurm_fleet.cuda_release or omit }}"
    groups: "{{ group_names }}"
    node_conf: "{{ slurm_node_conf }}"
    gpu_aliases: "{{ slurm_gpu_aliases }}"
    gpu_shards: "{{ slurm_gpu_shards }}"
    mig_strategy: "{{ mig_strategy | default(omit) }}"
    slurmd_parameters: "{{ hostvars[common_controller].slurm_conf | default(slurm_conf) | gpuhpc.cluster._slurm_value('SlurmdParameters', '') }}"
    reserved_memory_mb: "{{ omit if slurm_reserved_memory_mb == 'auto' else slurm_reserved_memory_mb }}"
  register: _slurm_node
