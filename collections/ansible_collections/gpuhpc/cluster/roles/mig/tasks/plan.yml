---
- name: Compare the layout with the GPUs
  ansible.builtin.set_fact:
    mig_plan: "{{ _mig_plan }}"
