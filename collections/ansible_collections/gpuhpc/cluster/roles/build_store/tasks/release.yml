---
- name: Resume the nodes
  gpuhpc.cluster.slurm_controller:
    action: open
    hosts: "{{ ansible_play_batch }}"
    reason: "{{ _build_store_reason }}"
  delegate_to: "{{ common_controller }}"
  run_once: true
  when: _build_store_quiet.jobs == []
