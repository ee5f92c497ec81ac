---
- name: Inspect the hosts
  ansible.builtin.import_role:
    name: gpuhpc.cluster.common
    tasks_from: inspect

- name: Inspect the controller
  ansible.builtin.import_role:
    name: gpuhpc.cluster.common
    tasks_from: inspect_controller

- name: Look again at who has the slurm account's ids, now that the cluster's are known
  ansible.builtin.import_role:
    name: gpuhpc.cluster.common
    tasks_from: inspect
  when: common_host.slurm_account.asked != [common_slurm_uid | int, common_slurm_gid | int]

- name: Check the hosts and their variables
  ansible.builtin.import_tasks: stage.yml
  vars:
    _preflight_stage: hosts

- name: Try the new hosts' addresses
  ansible.builtin.import_role:
    name: gpuhpc.cluster.common
    tasks_from: prove_addresses

- name: Prove that both controllers mount one file system
  ansible.builtin.include_role:
    name: gpuhpc.cluster.failover
    tasks_from: prove
    rolespec_validate: false
  run_once: true
  when: common_backup_controller in ansible_play_hosts

- name: Note that the controller is inspected
  ansible.builtin.set_fact:
    preflight_has_run: true
  run_once: true
