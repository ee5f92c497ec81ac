---
- name: Skip the role when switched off, and on hosts that neither have a GPU nor take logins
  ansible.builtin.meta: end_role
  when: not _cuda_applies

- name: See which release all GPUs and drivers can use
  ansible.builtin.set_fact:
    _cuda_fleet: "{{ common_fleet }}"
  run_once: true

- name: Add NVIDIA's repository, without its driver
  ansible.builtin.include_role:
    name: gpuhpc.cluster.nvidia_repository
  when: _cuda_adds_repository

- name: Install the toolkits, and the compiler that nvcc needs
  gpuhpc.cluster.converge:
    parts: [compiler, archives, packages, linker_path]
  environment: "{{ common_proxy_environment }}"
  register: _cuda_toolkits

- name: Tell the loader of their libraries
  ansible.builtin.command: ldconfig
  changed_when: true
  when: _cuda_toolkits is changed or common_host.linker_cache_is_stale

- name: Offer the toolkits to users
  gpuhpc.cluster.converge:
    parts: [modules, login_shells]
