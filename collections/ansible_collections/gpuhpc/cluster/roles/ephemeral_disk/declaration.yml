---
title: Scratch
when: ephemeral_disk_enabled | bool
survey:
  pending:
    it has been switched off: _ephemeral_disk_retires
parts:
  disks:
    module: ephemeral_disk
    args:
      devices: "{{ ephemeral_disk_device | gpuhpc.cluster._as_list }}"
      mount_point: "{{ ephemeral_disk_mount_point }}"
      disk_required: "{{ omit if ephemeral_disk_required | string | lower == 'auto' else ephemeral_disk_required }}"
    register: ephemeral_disk_result
    pending: ephemeral_disk_result.missing_programs | length > 0
  boot_unit:
    node_program: true
    files:
      # The slurm role links the hook into Slurm's hook folders.
      - {src: gpuhpc-scratch-hook.j2, dest: /usr/local/sbin/gpuhpc-scratch-hook, mode: "0755"}
      - {src: gpuhpc-scratch.service.j2, dest: /etc/systemd/system/gpuhpc-scratch.service}
    units: [{name: gpuhpc-scratch}]
