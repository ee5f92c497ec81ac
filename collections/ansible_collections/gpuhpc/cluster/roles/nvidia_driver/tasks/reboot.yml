---
- name: Go on only with consent
  ansible.builtin.include_role:
    name: gpuhpc.cluster.common
    tasks_from: reboot_consent
  vars:
    common_reboot_reason: "{{ _nvidia_driver_reboot_reason }}"

- name: Keep jobs away
  ansible.builtin.import_tasks: reserve.yml
  vars:
    _nvidia_driver_disruption: reboot

- name: Reboot
  ansible.builtin.include_role:
    name: gpuhpc.cluster.common
    tasks_from: reboot
