---
- name: Skip the role on all hosts but the controller
  ansible.builtin.meta: end_role
  when: not common_is_controller

- name: Schedule the controller's backups
  gpuhpc.cluster.converge:
    parts: [timer, sending, frequent]

- name: Let the other host take them
  ansible.builtin.include_tasks: receiver.yml
  when:
    - _daily_backup_sends and not common_is_check
    - _daily_backup_host in ansible_play_hosts or _daily_backup_host not in groups | gpuhpc.cluster._cluster_members

- name: End the backups that are no longer wanted
  gpuhpc.cluster.converge:
    parts: "{{ _daily_backup_left }}"
    remove: true
  when: _daily_backup_left | length > 0
