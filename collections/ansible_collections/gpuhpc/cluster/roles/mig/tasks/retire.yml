---
- name: Remove the stored layout
  ansible.builtin.file:
    path: /var/lib/gpuhpc/mig.json
    state: absent

- name: Remove the boot unit
  gpuhpc.cluster.converge:
    parts: [boot_unit]
    remove: true
