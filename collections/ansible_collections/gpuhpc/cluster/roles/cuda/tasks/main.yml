---
- name: Stand aside when switched off, and on hosts that neither have a GPU nor take logins
  ansible.builtin.meta: end_role
  when: not cuda_enabled | bool or not (_common_host.pci_gpus | length > 0 or common_is_login | bool)

- name: Choose the newest CUDA release that all GPUs and drivers can use
  ansible.builtin.set_fact:
    _cuda_cluster_release: >-
      {{ ansible_play_hosts | union([common_controller]) | map('extract', hostvars, 'ansible_facts')
         | selectattr('gpuhpc', 'defined') | map(attribute='gpuhpc') | gpuhpc.cluster._cuda_release }}
  run_once: true

- name: Install the compiler that nvcc needs
  ansible.builtin.import_tasks: ../../common/tasks/packages.yml
  vars:
    common_packages: "{{ _cuda_packages[_common_os.family] }}"

- name: Install the CUDA toolkit
  gpuhpc.cluster.cuda_toolkit:
    version: "{{ _cuda_version }}"
    components: "{{ cuda_components }}"
    dest: "{{ _cuda_home }}"
    link: /usr/local/cuda
    mirror: "{{ cuda_mirror }}"
    manifest_checksum: "{{ cuda_manifest_checksums[_cuda_version] | default(omit) }}"
  environment: "{{ _common_proxy_environment }}"

- name: Put CUDA in login shells
  ansible.builtin.template:
    src: profile.sh.j2
    dest: /etc/profile.d/gpuhpc-cuda.sh
    mode: "0644"
