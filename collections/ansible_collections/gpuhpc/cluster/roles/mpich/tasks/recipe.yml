---
- name: Get MPICH's source
  ansible.builtin.include_role:
    name: gpuhpc.cluster.build_store
    tasks_from: source
  vars:
    build_store_source: "{{ mpich_source | gpuhpc.cluster._bundled(common_bundle, _mpich_in_bundle) }}"
    build_store_checksum: "{{ _mpich_checksum }}"
    build_store_checksum_variable: mpich_checksum

- name: Install the build tools
  gpuhpc.cluster.packages:
    names: "{{ _mpich_plan.build_packages }}"
    repositories: ["{{ common_crb }}"]

- name: Get CUDA's compiler and runtime
  ansible.builtin.include_role:
    name: gpuhpc.cluster.cuda
    tasks_from: for_build
  vars:
    cuda_build_release: "{{ _mpich_plan.cuda_release }}"
    cuda_build_components: build
    cuda_build_dest: "{{ build_store_work }}/cuda"
  when: mpich_cuda | bool

- name: Copy the build script, and the check that lets MPICH run without a GPU
  ansible.builtin.copy:
    src: "{{ item }}"
    dest: "{{ build_store_work }}/"
    mode: "0644"
  loop: [build.sh, gpu_check.c]
  diff: false

- name: Build MPICH
  ansible.builtin.include_role:
    name: gpuhpc.cluster.build_store
    tasks_from: run_script
  vars:
    build_store_environment:
      INSTALL_PREFIX: "{{ mpich_prefix }}"
      MPICH_DEVICE: "{{ _mpich_plan.device }}"
      CUDA_ARCHITECTURES: "{{ _mpich_plan.cuda_architectures }}"
      UCX: "{{ _mpich_plan.ucx }}"
      LIBFABRIC_OPTIONS: "{{ _mpich_plan.libfabric_options | join(' ') }}"
      PMI: "{{ mpich_pmi }}"
      SITE_OPTIONS: "{{ mpich_configure_args }}"
