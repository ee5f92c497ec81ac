---
# A site's own server has outlived the controller, and holds newer data.
- name: Load the dump
  ansible.builtin.command:
    cmd: /usr/local/sbin/gpuhpc-node restore-accounting {{ _accounting_restored_dump }}
    removes: "{{ _accounting_restored_dump }}"
  when: _accounting_is_local

- name: Remove the dump, so that it is loaded once
  ansible.builtin.file:
    path: "{{ _accounting_restored_dump }}"
    state: absent
