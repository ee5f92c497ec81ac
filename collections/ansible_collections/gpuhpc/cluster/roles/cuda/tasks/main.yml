---
- name: Stand aside when switched off, and on hosts that neither have a GPU nor take logins
  ansible.builtin.meta: end_role
  when: not cuda_enabled | bool or not (_common_host.pci_gpus | length > 0 or common_is_login | bool)

- name: See which release all GPUs and drivers can use
  ansible.builtin.import_tasks: ../../common/tasks/fleet.yml

- name: Install the compiler that nvcc needs
  ansible.builtin.import_tasks: ../../common/tasks/packages.yml
  vars:
    common_packages: "{{ _cuda_packages[_common_os.family] }}"

- name: Install the toolkits from archives
  gpuhpc.cluster.nvidia_archives:
    version: "{{ item }}"
    components: "{{ cuda_components }}"
    dest: /usr/local/cuda-{{ item | gpuhpc.cluster._cuda_series }}
    link: "{{ '/usr/local/cuda' if item == _cuda_version else omit }}"
    mirror: "{{ cuda_mirror }}"
    manifest_checksum: "{{ cuda_manifest_checksums[item] | default(omit) }}"
    bundle: "{{ common_bundle or omit }}"
  environment: "{{ _common_proxy_environment }}"
  loop: "{{ _cuda_versions if cuda_method == 'archives' else [] }}"
  register: _cuda_archives

- name: Add NVIDIA's repository, without its driver
  ansible.builtin.include_role:
    name: gpuhpc.cluster.nvidia_repository
  when: cuda_method == 'packages' and not _cuda_has_repository

- name: Install the toolkits from packages
  ansible.builtin.import_tasks: ../../common/tasks/packages.yml
  vars:
    common_packages: "{{ _cuda_toolkit_packages if cuda_method == 'packages' else [] }}"

- name: Let programs find the default toolkit's libraries
  gpuhpc.cluster.managed_file:
    src: gpuhpc-cuda.conf
    dest: /etc/ld.so.conf.d/
  register: _cuda_linker_path

- name: Tell the loader
  ansible.builtin.command: ldconfig
  changed_when: true
  when: _cuda_linker_path is changed or _cuda_archives is changed or _common_host.linker_cache_is_stale

- name: Offer them to users
  ansible.builtin.import_tasks: ../../common/tasks/environment.yml
  vars:
    common_modules: "{{ ['cuda'] | product(_cuda_versions) | map('join', '/') }}"
