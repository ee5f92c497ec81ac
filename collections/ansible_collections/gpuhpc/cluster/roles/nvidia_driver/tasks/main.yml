---
- name: Stand aside when switched off, without a GPU, and where the driver works
  ansible.builtin.meta: end_role
  when: not nvidia_driver_enabled | bool or _common_host.driver.error is none

# A driver that came another way is not installed over, even if it does not work.
- name: Install the driver, or finish installing it
  ansible.builtin.include_tasks: install.yml
  when: not _common_host.driver.installed or _nvidia_driver_choice.packages | intersect(_common_host.packages) | length > 0

- name: End a check before the driver is loaded
  ansible.builtin.meta: end_role
  when: ansible_check_mode

- name: Load the driver
  block:
    - name: Load the kernel modules
      ansible.builtin.command: modprobe --all nvidia nvidia-uvm
      changed_when: true

    - name: Inspect the GPUs again
      ansible.builtin.import_tasks: ../../common/tasks/inspect.yml

    - name: Check that NVML answers
      ansible.builtin.fail:
        msg: "{{ _common_host.driver.error }}"
      when: _common_host.driver.error is not none
  rescue:
    - name: Ask for a reboot
      ansible.builtin.fail:
        msg: >-
          {{ inventory_hostname }}: the NVIDIA driver is installed but does not run
          ({{ ansible_failed_result.stderr | default(ansible_failed_result.msg, true) }}).
          Reboot the host and run site.yml again. If that does not help, look at `dkms status` and Secure Boot.
