---
- name: Load the kernel modules
  ansible.builtin.command: modprobe --all nvidia nvidia-uvm
  changed_when: true

- name: Inspect the GPUs again
  ansible.builtin.include_role:
    name: gpuhpc.cluster.common
    tasks_from: inspect

- name: Check that NVML answers
  ansible.builtin.fail:
    msg: "{{ common_host.driver.error }}; see `dmesg` and `dkms status`"
  when: common_host.driver.error is not none
