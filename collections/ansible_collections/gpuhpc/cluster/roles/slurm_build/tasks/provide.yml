---
- name: Add EPEL, which has libjwt
  gpuhpc.cluster.converge:
    parts: [epel]

- name: Build the packages, or fetch them from the controller
  ansible.builtin.include_role:
    name: gpuhpc.cluster.build_store
    tasks_from: provide
  vars:
    build_store_name: "{{ _slurm_build_plan.name }}"
    build_store_dest: "{{ _slurm_build_repository }}"
    build_store_role: slurm_build
