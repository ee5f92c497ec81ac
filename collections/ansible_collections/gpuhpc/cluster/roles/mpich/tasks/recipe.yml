---
- name: Get MPICH's source
  ansible.builtin.include_role:
    name: gpuhpc.cluster.build_store
    tasks_from: source
  vars:
    build_store_source: "{{ mpich_source }}"
    build_store_checksum: "{{ _mpich_checksum }}"
    build_store_checksum_variable: mpich_checksum

- name: Install the build tools
  ansible.builtin.import_tasks: ../../common/tasks/packages.yml
  vars:
    common_packages: "{{ _mpich_build_packages[_common_os.family] }}"
    common_packages_repositories: ["{{ _common_crb }}"]

- name: Build MPICH
  ansible.builtin.include_role:
    name: gpuhpc.cluster.build_store
    tasks_from: run_script
  vars:
    build_store_environment:
      INSTALL_PREFIX: "{{ mpich_prefix }}"
      MPICH_DEVICE: "{{ mpich_device }}"
      SITE_OPTIONS: "{{ mpich_configure_args }}"
