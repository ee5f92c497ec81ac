---
- name: Add EPEL, which has ntfs-3g
  gpuhpc.cluster.packages:
    names: "{{ common_epel }}"
  when: "'ntfs-3g' in _ephemeral_disk_programs"

- name: Install the disk tools
  gpuhpc.cluster.packages:
    names: "{{ _ephemeral_disk_programs | map('extract', _ephemeral_disk_packages) }}"
