---
- name: Reboot
  ansible.builtin.reboot:
    # A server with much memory and many GPUs tests itself for a long time.
    reboot_timeout: 1800

- name: Note the reboot
  gpuhpc.cluster.report:
    change: rebooted
    action: reboot

- name: Inspect the rebooted host
  ansible.builtin.import_tasks: inspect.yml
