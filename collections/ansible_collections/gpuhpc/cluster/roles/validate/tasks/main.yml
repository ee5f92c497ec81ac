---
- name: Run jobs on the nodes
  gpuhpc.cluster.cluster_validate:
    user: "{{ validate_user }}"
    hosts: "{{ validate_only_hosts | default(ansible_play_hosts_all if ansible_limit is defined else omit) }}"
    reservation: "{{ validate_reservation | default(omit) }}"
    sources: "{{ validate_nccl | bool | gpuhpc.cluster._validation_programs }}"
    mpi_type: "{{ 'pmix' if mpich_pmi | default('') == 'pmix' else omit }}"
    no_kernel_reason: "{{ validate_no_kernel_reason }}"
    no_mpi_reason: "{{ '' if mpich_enabled | default(true) | bool else 'mpich_enabled is false' }}"
    no_pmix_reason: "{{ '' if slurm_build_pmix | default(true) | bool else 'slurm_build_pmix is false' }}"
  delegate_to: "{{ validate_controller }}"
  run_once: true
  register: _validate_result

# Ansible's default output is JSON, which would show the whole table as one line.
- name: Show the results
  ansible.builtin.debug:
    msg: "{{ _validate_table if _validate_output_format == 'yaml' else _validate_table.splitlines() }}"
  vars:
    _validate_table: "{{ _validate_result.table | default('A check runs no jobs.') }}"
    _validate_output_format: >-
      {{ lookup('ansible.builtin.config', 'result_format', plugin_type='callback', plugin_name='default') }}
  run_once: true

- name: Return the results as an artifact
  ansible.builtin.set_stats:
    data:
      gpuhpc_validation:
        nodes: "{{ _validate_result.nodes }}"
        failed_nodes: "{{ _validate_result.failed_nodes }}"
    aggregate: false
  run_once: true
  when: _validate_result is not skipped

- name: Fail if a check did
  ansible.builtin.fail:
    msg: "Validation failed on {{ _validate_result.failed_nodes | gpuhpc.cluster.hostlist }}. The notes under the table say why."
  run_once: true
  when: _validate_result.failed_nodes | default([]) | length > 0
