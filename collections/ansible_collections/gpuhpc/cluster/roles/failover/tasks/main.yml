---
- name: Skip the role in a cluster that has and had one controller
  ansible.builtin.meta: end_role
  when: not common_backup_controller and not _failover_is_left and '/etc/slurm/hooks/prolog.d/02-claim-gpus' not in common_host.files

- name: Find the controllers' addresses
  ansible.builtin.set_fact:
    _failover_identities: "{{ common_identities }}"
  run_once: true

- name: Move the primary's records
  gpuhpc.cluster.converge:
    parts: [storage]
  when: common_is_controller

- name: Let the backup controller follow
  gpuhpc.cluster.converge:
    parts: [storage]
  when: not common_is_controller

- name: Guard the controllers and the GPUs
  gpuhpc.cluster.converge:
    parts: [guard, claims, no_claims]

- name: End the guard of a lone controller
  gpuhpc.cluster.converge:
    parts: [guard]
    remove: true
  when: _failover_is_left

- name: Have systemd forget it
  ansible.builtin.systemd_service:
    daemon_reload: true
  when: _failover_is_left
