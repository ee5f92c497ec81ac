---
- name: Leave out the nodes that have nothing to measure
  ansible.builtin.meta: end_host
  when: not _health_has_pairs or not common_host.is_slurm_node or common_is_check

- name: Look at the nodes
  gpuhpc.cluster.slurm_status:
  delegate_to: "{{ common_controller }}"
  run_once: true
  register: _health_status

- name: Leave out the nodes whose drain the test would lift
  ansible.builtin.meta: end_host
  when: _health_status.hosts[inventory_hostname].reason is match('gpuhpc( health)?:(?! testing)')

- name: Drain the idle nodes
  gpuhpc.cluster.slurm_maintenance:
    changes: "{{ dict(ansible_play_batch | product([none])) }}"
    action: take_idle
    reason: testing its bandwidth
  delegate_to: "{{ common_controller }}"
  run_once: true
  register: _health_reservation

- name: Test the idle nodes
  ansible.builtin.import_tasks: bandwidth.yml
  vars:
    _health_is_busy: "{{ inventory_hostname in _health_reservation.obstacles }}"

- name: Resume those that passed
  gpuhpc.cluster.slurm_maintenance:
    changes: "{{ dict(ansible_play_batch | product([none])) }}"
    action: release
  delegate_to: "{{ common_controller }}"
  run_once: true

- name: Show the slowest and the fastest pair
  ansible.builtin.debug:
    msg: >-
      {{ 'not tested: ' ~ _health_reservation.obstacles[inventory_hostname] if _health_bandwidth is skipped
         else _health_bandwidth.rates.values() | min ~ ' to ' ~ _health_bandwidth.rates.values() | max ~ ' GB/s' }}
