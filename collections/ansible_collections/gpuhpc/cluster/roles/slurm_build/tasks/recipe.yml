---
- name: Get Slurm's source
  ansible.builtin.include_role:
    name: gpuhpc.cluster.build_store
    tasks_from: source
  vars:
    build_store_source: "{{ slurm_build_source | gpuhpc.cluster._bundled(common_bundle, _slurm_build_in_bundle) }}"
    build_store_checksum: "{{ _slurm_build_checksum }}"
    build_store_checksum_variable: slurm_build_checksum
  when: not slurm_build_prebuilt_dir

- name: Install the build tools
  gpuhpc.cluster.packages:
    names: "{{ _slurm_build_plan.tools }}"
    repositories: "{{ [] if slurm_build_prebuilt_dir else [common_crb] }}"

- name: Get NVML's header, which needs neither GPU nor driver
  ansible.builtin.include_role:
    name: gpuhpc.cluster.cuda
    tasks_from: for_build
  vars:
    cuda_build_components: nvml
    cuda_build_release: "{{ _slurm_build_nvml_release }}"
    cuda_build_dest: "{{ build_store_work }}/nvml"
  when: not slurm_build_prebuilt_dir

- name: Copy the patches, numbered in their order
  ansible.builtin.copy:
    src: "{{ item }}"
    dest: "{{ build_store_work }}/{{ '%03d' | format(_slurm_build_index) }}-{{ item | basename }}.patch"
    mode: "0644"
  loop: "{{ _slurm_build_plan.patches }}"
  loop_control:
    index_var: _slurm_build_index

- name: Copy the NVLink patch
  ansible.builtin.copy:
    src: "{{ item }}"
    dest: "{{ build_store_work }}/nvlink/"
    mode: "0644"
  loop: "{{ _slurm_build_plan.nvlink_files }}"

- name: Copy the site's packages
  ansible.builtin.copy:
    src: "{{ item }}"
    dest: "{{ build_store_work }}/out/"
    mode: "0644"
  loop: "{{ _slurm_build_plan.prebuilt_files }}"
  diff: false

- name: Copy the build script
  ansible.builtin.copy:
    src: build.sh
    dest: "{{ build_store_work }}/"
    mode: "0644"
  diff: false

- name: Build, check and index the packages
  ansible.builtin.include_role:
    name: gpuhpc.cluster.build_store
    tasks_from: run_script
  vars:
    build_store_environment:
      FAMILY: "{{ common_os.family }}"
      VERSION: "{{ slurm_build_version }}"
      PACKAGE_RELEASE: "{{ _slurm_build_plan.release }}"
      EXTRA_CFLAGS: "{{ slurm_build_cflags }}"
      RPMBUILD_ARGS: "{{ _slurm_build_plan.rpmbuild_args }}"
