---
- name: Check the inventory
  ansible.builtin.import_playbook: check_inventory.yml

- name: Take nodes out, or bring them back
  ansible.builtin.import_playbook: "plays/{{ 'return' if repair_return | default(false) | bool else 'take_out' }}.yml"
