---
- name: Enable the driver's repository
  ansible.builtin.include_tasks: source_{{ _nvidia_driver_choice.source }}.yml
  when: _nvidia_driver_choice.source != 'ubuntu' and not ansible_check_mode

- name: Install the kernel's headers and the driver, which DKMS compiles in some minutes
  ansible.builtin.import_tasks: ../../common/tasks/packages.yml
  vars:
    common_packages: "{{ [_nvidia_driver_headers] + _nvidia_driver_choice.packages }}"
    common_packages_repositories: ["{{ _common_crb }}"]
