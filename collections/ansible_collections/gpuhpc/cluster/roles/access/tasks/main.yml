---
- name: Skip the role when switched off, and until asked for
  ansible.builtin.meta: end_role
  when: not _access_applies

- name: Prepare the rules
  ansible.builtin.include_tasks: prepare.yml
  when: _access_adopts or _access_hides

- name: Keep the rules
  ansible.builtin.import_tasks: rules.yml
