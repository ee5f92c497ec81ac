---
# Before the mount, or sshd could not read the admin's keys.
- name: Let SELinux allow homes on NFS
  ansible.builtin.include_role:
    name: gpuhpc.cluster.selinux
  vars:
    selinux_expect_nfs_home: true
  when: common_host.has_selinux and not _nfs_is_server and '/home' in _nfs_shares and not common_host.has_nfs_home

- name: Mount the shares, now and at boot, unless that would hide files
  gpuhpc.cluster.converge:
    parts: [mounts, slurmd_waits]
