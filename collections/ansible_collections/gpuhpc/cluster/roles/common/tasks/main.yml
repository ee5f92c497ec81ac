---
# The fact itself may come from a cache; the marker lasts one run.
- name: Inspect the host, once a run
  ansible.builtin.include_tasks: inspect.yml
  when: common_inspected is not defined
  tags: [always]
