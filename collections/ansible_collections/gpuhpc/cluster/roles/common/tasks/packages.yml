---
# Takes common_packages, a list of names, and perhaps common_packages_repositories and common_packages_version,
# which may end in -* for any release of a version. common_packages_relatives has patterns for dependencies that
# share that version.
# Roles import this file by its path: with import_role, their own end_role would stop at the end of the import.
- name: Finish what dpkg was doing when it was cut short
  ansible.builtin.include_tasks: ../../common/tasks/finish_dpkg.yml
  when: _common_host.dpkg_was_interrupted and _common_dpkg_finished is not defined

- name: Install missing packages
  ansible.builtin.include_tasks: "../../common/tasks/packages_{{ 'check' if _common_is_check else _common_os.family | lower }}.yml"
  vars:
    _common_installed: >-
      {{ _common_host.packages if common_packages_version is not defined
         else _common_host.packages | dict2items | selectattr('value', 'match', _common_version_pattern) | items2dict }}
    _common_version_pattern: "{{ common_packages_version.split('*') | map('regex_escape') | join('.*') }}$"
    _common_missing: "{{ common_packages | reject('in', _common_installed) }}"
  when: _common_missing | length > 0
