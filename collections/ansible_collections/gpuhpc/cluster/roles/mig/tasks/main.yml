---
- name: Stop recreating MIG instances at boot, when switched off
  ansible.builtin.include_tasks: retire.yml
  when: _mig_retires

- name: Skip the role where there never was a layout
  ansible.builtin.meta: end_role
  when: not _mig_applies

- name: Plan the layout
  ansible.builtin.import_tasks: plan.yml

- name: Skip the role where no GPU has MIG
  ansible.builtin.meta: end_role
  when: not _mig_has_capable_gpu

- name: Prepare to recreate the MIG instances at each boot
  gpuhpc.cluster.converge:
    parts: [boot_unit]

# One call for all, because two nodes together may take away the last GPUs of a type.
- name: Drain the nodes that change, if they have no job
  gpuhpc.cluster.slurm_maintenance:
    changes: "{{ _mig_changing_nodes }}"
    action: take_idle
    strand_jobs: "{{ mig_strand_jobs }}"
  delegate_to: "{{ common_controller }}"
  run_once: true
  register: mig_drain
  when: _mig_changing_nodes | length > 0

- name: Report a pending change
  ansible.builtin.include_tasks: pending.yml
  when: _mig_obstacle | length > 0

- name: Note the new layout
  gpuhpc.cluster.report:
    change: drained while idle{{ _mig_new_gres }}
    action: drain
  when: mig_plan.changes | length > 0 and _mig_obstacle | length == 0 and common_host.is_slurm_node

- name: Repartition the GPUs
  ansible.builtin.include_tasks: repartition.yml
  when: mig_plan.changes | length > 0 and _mig_obstacle | length == 0 and not common_is_check

- name: Keep the layout for the next boot
  gpuhpc.cluster.converge:
    parts: [layout]
  when: mig_plan.changes | length == 0 or (common_is_check and _mig_obstacle | length == 0)
