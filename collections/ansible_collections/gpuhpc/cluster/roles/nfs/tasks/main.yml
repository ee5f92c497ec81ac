---
- name: Skip the role when switched off
  ansible.builtin.meta: end_role
  when: not nfs_enabled | bool

- name: Share the folders
  ansible.builtin.include_tasks: shares.yml
  when: nfs_server | length > 0

- name: Point users' caches at their work folder
  gpuhpc.cluster.converge:
    parts: [caches]
