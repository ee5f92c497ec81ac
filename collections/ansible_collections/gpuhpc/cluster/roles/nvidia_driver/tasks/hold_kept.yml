---
- name: Install what holds packages
  ansible.builtin.import_tasks: ../../common/tasks/packages.yml
  vars:
    common_packages: "{{ ['python3-dnf-plugin-versionlock'] if _common_os.family == 'RedHat' else [] }}"

- name: Hold the packages at their version
  gpuhpc.cluster.nvidia_holds:
    family: "{{ _common_os.family }}"
  when: _common_os.family == 'Debian' or not _common_is_check or 'python3-dnf-plugin-versionlock' in _common_host.packages
