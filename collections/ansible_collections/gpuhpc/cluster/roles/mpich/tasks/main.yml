---
- name: Stand aside when switched off, and on a host that only controls
  ansible.builtin.meta: end_role
  when: not mpich_enabled | bool or common_is_controller_only | bool

- name: See which GPUs and networks it must serve
  ansible.builtin.import_tasks: ../../common/tasks/fleet.yml

- name: Install the compilers and libraries
  ansible.builtin.import_tasks: ../../common/tasks/packages.yml
  vars:
    common_packages: "{{ _mpich_package_sets | map(attribute='run') | flatten }}"

- name: Provide MPICH
  ansible.builtin.include_role:
    name: gpuhpc.cluster.build_store
    tasks_from: provide
  vars:
    build_store_name: mpich-{{ mpich_version }}-{{ _mpich_key }}-{{ _common_os.platform }}
    build_store_dest: "{{ mpich_prefix }}"
    build_store_role: mpich
    build_store_serves_jobs: true

- name: Have mpiexec take its nodes from Slurm
  gpuhpc.cluster.managed_file:
    src: mpiexec.j2
    dest: "{{ mpich_prefix }}/bin/{{ item }}"
    mode: "0755"
    look_again: "{{ _build_store_installed.rc != 0 }}"
  loop: [mpiexec, mpirun]

- name: Stand in for the driver's library, only where there is no GPU  # noqa: risky-file-permissions
  ansible.builtin.file:
    path: "{{ mpich_prefix }}/lib/libcuda.so.1"
    src: "{{ omit if _mpich_may_have_a_driver else 'stubs/libcuda.so' }}"
    state: "{{ 'absent' if _mpich_may_have_a_driver else 'link' }}"
    force: true
    follow: false
  vars:
    _mpich_may_have_a_driver: "{{ _common_host.pci_gpus | length > 0 or _common_is_image }}"
  when: mpich_cuda | bool

# slurmd's own unit does the same for jobs.
- name: Let logins pin memory for InfiniBand
  ansible.builtin.copy:
    content: |
      # Managed by gpuhpc.cluster.
      * - memlock unlimited
    dest: /etc/security/limits.d/gpuhpc-memlock.conf
    mode: "0644"
  when: _common_host.infiniband

- name: Offer it to users
  ansible.builtin.import_tasks: ../../common/tasks/environment.yml
  vars:
    common_modules: ["mpich/{{ mpich_version }}"]
