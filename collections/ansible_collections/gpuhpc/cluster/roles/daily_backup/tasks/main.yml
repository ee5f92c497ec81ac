---
- name: Skip the role on all hosts but the controller
  ansible.builtin.meta: end_role
  when: not common_is_controller

- name: Schedule the controller's backups
  gpuhpc.cluster.converge:
    parts: [timer, sending, frequent]

- name: Let the other host take them
  ansible.builtin.include_tasks: receiver.yml
  when: _daily_backup_prepares_host and not common_is_check

- name: End the backups that are no longer wanted
  gpuhpc.cluster.converge:
    parts: "{{ _daily_backup_left }}"
    remove: true
  when: _daily_backup_left | length > 0
