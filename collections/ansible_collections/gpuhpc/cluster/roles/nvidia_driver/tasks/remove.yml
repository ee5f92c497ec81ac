---
- name: Say what a real run does
  ansible.builtin.debug:
    msg: Would remove the driver, and install {{ _nvidia_driver_plan.explanation }}.
  changed_when: true
  when: common_is_check

- name: Put the change of driver in a check's summary
  gpuhpc.cluster.report:
    change: the driver replaced with {{ _nvidia_driver_plan.explanation.partition(',')[0] }}
    action: reboot
  when: common_is_check

- name: End a check
  ansible.builtin.meta: end_role
  when: common_is_check

- name: Keep jobs away
  ansible.builtin.import_tasks: reserve.yml
  vars:
    _nvidia_driver_disruption: change its driver

- name: Uninstall the runfile
  ansible.builtin.command:
    cmd: /usr/bin/nvidia-uninstall --silent
    removes: /usr/bin/nvidia-uninstall

- name: Release the held packages
  gpuhpc.cluster.nvidia_holds:
    family: "{{ common_os.family }}"
    held: false
  when: common_os.family == 'Debian' or 'python3-dnf-plugin-versionlock' in common_host.packages

- name: Remove the packages with apt
  ansible.builtin.apt:
    name: "{{ _nvidia_driver_plan.installed_packages | list + _nvidia_driver_pins }}"
    state: absent
    purge: true
    lock_timeout: "{{ common_wait_seconds }}"
  vars:
    _nvidia_driver_pins: "{{ common_host.packages | select('match', 'nvidia-driver-pinning') }}"
  when: common_os.family == 'Debian'

- name: Remove the packages with dnf
  ansible.builtin.dnf:
    name: "{{ _nvidia_driver_plan.installed_packages | list }}"
    state: absent
    lock_timeout: "{{ common_wait_seconds }}"
    use_backend: dnf4
  when: common_os.family == 'RedHat' and _nvidia_driver_plan.installed_packages | length > 0

- name: See what is left
  ansible.builtin.include_role:
    name: gpuhpc.cluster.common
    tasks_from: inspect

- name: Refuse to install over a driver that is left
  ansible.builtin.fail:
    msg: >-
      {{ inventory_hostname }} still has libnvidia-ml.so.1, which came with neither a package nor a runfile. Remove
      that driver yourself, and run this again.
  when: _nvidia_driver_plan.action == 'replace'

- name: Note that the old modules may still be loaded
  ansible.builtin.set_fact:
    _nvidia_driver_was_removed: true
