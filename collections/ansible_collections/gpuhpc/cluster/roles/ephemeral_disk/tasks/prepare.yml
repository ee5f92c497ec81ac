---
- name: Adopt, mount or format the ephemeral disks
  gpuhpc.cluster.converge:
    parts: [disks]
  register: ephemeral_disk_result
