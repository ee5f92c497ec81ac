---
- name: Get MPICH's source
  ansible.builtin.include_role:
    name: gpuhpc.cluster.build_store
    tasks_from: source
  vars:
    build_store_source: "{{ mpich_source | gpuhpc.cluster._bundled(common_bundle, 'mpich/mpich-' ~ mpich_version ~ '.tar.gz') }}"
    build_store_checksum: "{{ _mpich_checksum }}"
    build_store_checksum_variable: mpich_checksum

- name: Install the build tools
  ansible.builtin.import_tasks: ../../common/tasks/packages.yml
  vars:
    common_packages: "{{ _mpich_package_sets | map(attribute='build') | flatten }}"
    common_packages_repositories: ["{{ _common_crb }}"]

- name: Get CUDA's compiler and runtime
  ansible.builtin.include_role:
    name: gpuhpc.cluster.cuda
    tasks_from: for_build
  vars:
    cuda_build_release: "{{ _mpich_cuda_release }}"
    cuda_build_components: build
    cuda_build_dest: "{{ _build_store_work }}/cuda"
  when: mpich_cuda | bool

- name: Copy the check that lets it run without a GPU
  ansible.builtin.copy:
    src: "{{ _build_store_role_path }}/files/gpu_check.c"
    dest: "{{ _build_store_work }}/"
    mode: "0644"
  when: mpich_cuda | bool

- name: Build MPICH
  ansible.builtin.include_role:
    name: gpuhpc.cluster.build_store
    tasks_from: run_script
  vars:
    build_store_environment:
      INSTALL_PREFIX: "{{ mpich_prefix }}"
      MPICH_DEVICE: "{{ _mpich_device }}"
      CUDA_ARCHITECTURES: "{{ _mpich_cuda_architectures if mpich_cuda | bool else '' }}"
      UCX: "{{ _mpich_ucx }}"
      LIBFABRIC_OPTIONS: "{{ _mpich_libfabric_options | join(' ') }}"
      PMI: "{{ mpich_pmi }}"
      SITE_OPTIONS: "{{ mpich_configure_args }}"
