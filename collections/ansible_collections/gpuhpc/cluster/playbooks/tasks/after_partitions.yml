---
- name: Bring the guide up to date
  ansible.builtin.import_role:
    name: gpuhpc.cluster.guide
    rolespec_validate: false

- name: Bring the guide up to date outside the limit
  ansible.builtin.include_role:
    name: gpuhpc.cluster.guide
    tasks_from: left_out
  when: ansible_limit is defined

- name: Sum up
  ansible.builtin.import_role:
    name: gpuhpc.cluster.status
    rolespec_validate: false

- name: End the run
  ansible.builtin.meta: end_play
