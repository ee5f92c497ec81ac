---
- name: Add contrib, which NVIDIA's packages draw on
  ansible.builtin.import_tasks: source_debian.yml

# The vendor's package follows the rotations of its signing key.
- name: Install NVIDIA's keyring and source
  ansible.builtin.apt:
    deb: "{{ _nvidia_driver_repository }}/cuda-keyring_1.1-1_all.deb"
  environment: "{{ _common_proxy_environment }}"
  when: "'cuda-keyring' not in _common_host.packages"

- name: Pin the branch
  ansible.builtin.import_tasks: ../../common/tasks/packages.yml
  vars:
    common_packages: [nvidia-driver-pinning-595]
