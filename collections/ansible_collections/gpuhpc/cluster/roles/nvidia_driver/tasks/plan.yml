---
- name: Note what the driver needs
  ansible.builtin.set_fact:
    nvidia_driver_planned: "{{ _nvidia_driver_plan }}"
