---
- name: End a check
  ansible.builtin.meta: end_role
  when: common_is_check

- name: Load the driver, or reboot to load it
  block:
    - name: Load the kernel modules
      ansible.builtin.import_tasks: probe.yml

    - name: Do not trust modules that may be the removed driver's
      ansible.builtin.fail:
        msg: the removed driver's modules may still be loaded
      when: _nvidia_driver_was_removed is defined
  rescue:
    - name: Reboot to load the driver
      ansible.builtin.import_tasks: reboot.yml
      vars:
        _nvidia_driver_reboot_reason: >-
          {{ 'nouveau holds its GPUs' if common_host.nouveau_holds_gpu else 'the NVIDIA driver is installed but does not run ('
             ~ ansible_failed_result.stderr | default(ansible_failed_result.msg, true) ~ ')' }}

    - name: Load the kernel modules after the reboot
      ansible.builtin.import_tasks: probe.yml
