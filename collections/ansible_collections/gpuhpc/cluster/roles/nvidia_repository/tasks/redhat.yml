---
- name: Trust NVIDIA's key
  gpuhpc.cluster.signing_key:
    url: "{{ _nvidia_repository_folder }}/{{ _nvidia_repository_keys[_common_os.release][-8:] }}.pub"
    fingerprint: "{{ _nvidia_repository_key }}"
    dest: "{{ _nvidia_repository_key_file }}"
  environment: "{{ _common_proxy_environment }}"

# EL 9 has a module stream for each branch. On EL 10, the other branches are hidden instead.
- name: Name the repository
  ansible.builtin.yum_repository:
    name: gpuhpc-nvidia
    description: NVIDIA's driver and CUDA
    baseurl: "{{ _nvidia_repository_folder }}"
    mode: "0644"
    gpgcheck: true
    gpgkey: file://{{ _nvidia_repository_key_file }}
    exclude: >-
      {{ _nvidia_repository_driver_patterns if not _nvidia_repository_branch
         else _nvidia_repository_other_branches if _common_os.release != 'el9' else omit }}
