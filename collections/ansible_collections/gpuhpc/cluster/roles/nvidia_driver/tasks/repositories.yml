---
- name: Add EPEL, which has DKMS
  ansible.builtin.import_tasks: ../../common/tasks/epel.yml

- name: Install what holds packages
  ansible.builtin.import_tasks: ../../common/tasks/packages.yml
  vars:
    common_packages: [python3-dnf-plugin-versionlock]
  when: _common_os.family == 'RedHat' and _nvidia_driver_choice.source != 'runfile'

- name: Add the distribution's components that the driver draws on
  ansible.builtin.include_tasks: components.yml
  when: _common_os.family == 'Debian' and _nvidia_driver_components | length > 0

- name: Add NVIDIA's repository
  ansible.builtin.include_role:
    name: gpuhpc.cluster.nvidia_repository
  vars:
    nvidia_repository_branch: "{{ _nvidia_driver_choice.branch }}"
  when: _nvidia_driver_choice.source == 'nvidia'

- name: Take the driver from one source, where both have packages of the same name
  gpuhpc.cluster.managed_file:
    src: 00-gpuhpc-driver-origin
    dest: /etc/apt/preferences.d/
  when: _common_os.family == 'Debian' and _nvidia_driver_choice.source != 'runfile'

- name: Pin the branch with NVIDIA's package
  ansible.builtin.import_tasks: ../../common/tasks/packages.yml
  vars:
    common_packages: ["nvidia-driver-pinning-{{ _nvidia_driver_choice.branch }}"]
  when: _nvidia_driver_choice.source == 'nvidia' and _common_os.family == 'Debian'

- name: Pin the branch with its module stream
  ansible.builtin.command:
    cmd: >-
      dnf --assumeyes module switch-to
      nvidia-driver:{{ _nvidia_driver_choice.branch }}-{{ 'open' if _nvidia_driver_choice.modules == 'open' else 'dkms' }}
  environment: "{{ _common_proxy_environment }}"
  changed_when: true
  when:
    - _nvidia_driver_choice.source == 'nvidia' and _common_os.release == 'el9'
    - _nvidia_driver_plan.installed_packages | length == 0
