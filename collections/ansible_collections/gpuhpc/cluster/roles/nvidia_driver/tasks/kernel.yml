---
- name: Ask for consent
  ansible.builtin.fail:
    msg: >-
      {{ inventory_hostname }}: no headers are to be had for the running kernel, {{ common_host.kernel.release }}.
      Pass -e common_allow_reboot=true to install the current kernel and reboot into it.
  when: not common_allow_reboot | bool

- name: Say what a real run does
  ansible.builtin.debug:
    msg: Would install the current kernel, reboot, and install {{ _nvidia_driver_plan.explanation }}.
  changed_when: true
  when: common_is_check

- name: End a check
  ansible.builtin.meta: end_role
  when: common_is_check

- name: Install the current kernel and its headers
  gpuhpc.cluster.packages:
    names: "{{ common_host.kernel.current_packages }}"
    newest: true

- name: Boot the new kernel
  ansible.builtin.import_tasks: reboot.yml
  vars:
    _nvidia_driver_reboot_reason: its new kernel has headers, and the running one has none

- name: Stop if the host came back with a kernel that has no headers
  ansible.builtin.fail:
    msg: >-
      {{ inventory_hostname }} booted {{ common_host.kernel.release }}, which has no headers. Make the newest kernel
      its boot loader's default, reboot it, and run this again.
  when: common_host.kernel.headers == 'gone'
