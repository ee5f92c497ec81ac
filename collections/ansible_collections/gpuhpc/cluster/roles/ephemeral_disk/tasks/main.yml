---
- name: Stand aside when switched off
  ansible.builtin.meta: end_role
  when: not ephemeral_disk_enabled | bool

- name: Find the ephemeral disk
  gpuhpc.cluster.ephemeral_disk_info:
    device: "{{ ephemeral_disk_device }}"
    mount_point: "{{ ephemeral_disk_mount_point }}"
  register: _ephemeral_disk_plan

- name: End where there is no disk, or something else mounts it
  ansible.builtin.meta: end_role
  when: _ephemeral_disk_plan.fstab_line is none

- name: Mount it at boot, without blocking the boot if it is gone
  ansible.builtin.lineinfile:
    path: /etc/fstab
    regexp: ^[^#].*comment=gpuhpc\b
    line: "{{ _ephemeral_disk_plan.fstab_line }}"

# ansible.posix.mount would be the collection's only dependency.
- name: Mount it now  # noqa: command-instead-of-module
  ansible.builtin.command:
    argv: [mount, --options, X-mount.mkdir, "{{ _ephemeral_disk_plan.device }}", "{{ ephemeral_disk_mount_point }}"]
  changed_when: true
  when: _ephemeral_disk_plan.mounted_at is none

- name: Let every user write there, as in /tmp
  ansible.builtin.file:
    path: "{{ ephemeral_disk_mount_point }}"
    state: directory
    mode: "1777"
