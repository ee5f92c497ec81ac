---
- name: Read the records and try the new hosts' addresses, unless preflight has
  ansible.builtin.include_role:
    name: gpuhpc.cluster.common
    tasks_from: "{{ _slurm_step }}"
  loop: "{{ [] if preflight_has_run is defined else ['inspect_controller', 'prove_addresses'] }}"
  loop_control:
    loop_var: _slurm_step

- name: Choose node names and addresses
  ansible.builtin.set_fact:
    slurm_identities: "{{ common_identities }}"
    slurm_renames: "{{ common_renames }}"
    _slurm_fleet: "{{ common_fleet }}"
  run_once: true

- name: Rename the hosts that the inventory calls otherwise
  ansible.builtin.include_tasks: rename.yml
  when: slurm_renames | length > 0 and _slurm_applies_changes | default(false)

- name: Discover the hardware
  gpuhpc.cluster.converge:
    parts: [hardware]
  register: _slurm_node
