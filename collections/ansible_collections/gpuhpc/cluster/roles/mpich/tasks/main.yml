---
- name: Skip the role when switched off, and on a host that only controls
  ansible.builtin.meta: end_role
  when: not _mpich_applies

- name: See which GPUs and networks MPICH must serve
  ansible.builtin.set_fact:
    _mpich_fleet: "{{ common_fleet }}"
  run_once: true

- name: Install the compilers and libraries
  gpuhpc.cluster.converge:
    parts: [compilers]

- name: Provide MPICH
  ansible.builtin.include_role:
    name: gpuhpc.cluster.build_store
    tasks_from: provide
  vars:
    build_store_name: "{{ _mpich_plan.name }}"
    build_store_dest: "{{ mpich_prefix }}"
    build_store_role: mpich
    build_store_serves_jobs: true

- name: Note the new MPICH
  gpuhpc.cluster.report:
    change: MPICH {{ mpich_version }} installed
  when: build_store_installed.rc != 0 and not _mpich_is_pending

- name: Stand in for the driver's library, only where there is no GPU  # noqa: risky-file-permissions
  ansible.builtin.file:
    path: "{{ mpich_prefix }}/lib/libcuda.so.1"
    src: "{{ omit if _mpich_may_have_a_driver else 'stubs/libcuda.so' }}"
    state: "{{ 'absent' if _mpich_may_have_a_driver else 'link' }}"
    force: true
    follow: false
  when: mpich_cuda | bool

- name: Offer MPICH to users
  gpuhpc.cluster.converge:
    parts: [launchers, memory_lock, modules, login_shells]
