---
- name: Add EPEL, which has DKMS
  ansible.builtin.import_tasks: ../../common/tasks/packages.yml
  vars:
    common_packages: [epel-release]

# EL 10 has no module streams, so other branches are hidden instead.
- name: Add NVIDIA's repository
  ansible.builtin.yum_repository:
    name: gpuhpc-nvidia
    description: NVIDIA's drivers
    baseurl: "{{ _nvidia_driver_repository }}"
    gpgcheck: true
    gpgkey: "{{ _nvidia_driver_repository }}/{{ _nvidia_driver_keys[_common_os.release] }}"
    includepkgs: "{{ ['*-3:580.*', '*-580.*', 'egl-*', 'nvidia-driver-selinux'] if _common_os.release == 'el10' else omit }}"

- name: Pin the branch
  ansible.builtin.command: dnf module enable --assumeyes nvidia-driver:580-{{ 'open' if _nvidia_driver_is_open else 'dkms' }}
  environment: "{{ _common_proxy_environment }}"
  register: _nvidia_driver_stream
  changed_when: "'Enabling module streams' in _nvidia_driver_stream.stdout"
  when: _common_os.release == 'el9'
