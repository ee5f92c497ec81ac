---
- name: Get the package of Pyxis
  ansible.builtin.include_role:
    name: gpuhpc.cluster.common
    tasks_from: package_files
  vars:
    common_package_title: Pyxis
    common_package_files: "{{ _enroot_pyxis_files }}"
