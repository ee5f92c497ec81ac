---
- name: Skip the role until switched on, and on a host that only controls
  ansible.builtin.meta: end_role
  when: not _apptainer_applies

- name: Install Apptainer from the makers' package or from a repository
  ansible.builtin.include_tasks: "{{ 'deb' if _apptainer_uses_deb else 'repository' }}.yml"
