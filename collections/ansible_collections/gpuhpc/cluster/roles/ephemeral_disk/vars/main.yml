---
_ephemeral_disk_packages:
  mkfs.ext4: e2fsprogs
  mdadm: mdadm
  ntfs-3g: ntfs-3g
_ephemeral_disk_retires: "{{ not ephemeral_disk_enabled | bool and common_host.prepares_scratch }}"
