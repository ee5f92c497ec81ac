---
title: SELinux
when: selinux_enabled | bool and common_host.has_selinux
parts:
  semanage:
    packages: [policycoreutils-python-utils]
  labels:
    when: not common_is_check or 'policycoreutils-python-utils' in common_host.packages
    module: selinux_rules
    args:
      # Confined users may write to /tmp's type, and not to that of a new file system.
      contexts: "{{ {ephemeral_disk_mount_point: 'tmp_t'} if _selinux_has_scratch else {} }}"
      # sshd reads users' keys from their homes.
      booleans: "{{ ['use_nfs_home_dirs'] if common_host.has_nfs_home or selinux_expect_nfs_home | bool else [] }}"
      relabel: "{{ _selinux_folders }}"
    says: SELinux's labels and booleans set
