---
- name: Stand aside when switched off, and on a host that only controls
  ansible.builtin.meta: end_role
  when: not mpich_enabled | bool or common_is_controller_only | bool

- name: Install the compilers
  ansible.builtin.import_tasks: ../../common/tasks/packages.yml
  vars:
    common_packages: "{{ _mpich_packages[_common_os.family] }}"

- name: Provide MPICH
  ansible.builtin.include_role:
    name: gpuhpc.cluster.build_store
    tasks_from: provide
  vars:
    build_store_name: mpich-{{ mpich_version }}-{{ _mpich_key }}-{{ _common_os.platform }}
    build_store_dest: "{{ mpich_prefix }}"
    build_store_role: mpich

- name: Have mpiexec take its nodes from Slurm
  ansible.builtin.template:
    src: mpiexec.j2
    dest: "{{ mpich_prefix }}/bin/{{ item }}"
    mode: "0755"
  loop: [mpiexec, mpirun]

- name: Put MPICH in login shells
  ansible.builtin.template:
    src: profile.sh.j2
    dest: /etc/profile.d/gpuhpc-mpich.sh
    mode: "0644"
