---
- name: Undo the drains that wait for maintenance
  gpuhpc.cluster.slurm_maintenance:
    changes: "{{ dict(ansible_play_hosts | product([none])) }}"
    action: cancel
  delegate_to: "{{ common_controller }}"
  run_once: true

- name: End the maintenance
  ansible.builtin.meta: end_play
