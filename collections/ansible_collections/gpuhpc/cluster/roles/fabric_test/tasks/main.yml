---
- name: Run an all-reduce between pairs of idle nodes
  gpuhpc.cluster.fabric_test:
    user: "{{ validate_user | default('') }}"
    hosts: "{{ ansible_play_hosts_all if ansible_limit is defined else omit }}"
    sources:
      mpi: "{{ lookup('ansible.builtin.file', 'mpi_rate.c') }}"
      nccl: "{{ lookup('ansible.builtin.file', 'nccl_rate.cu') }}"
    no_nccl_reason: "{{ _fabric_test_no_nccl_reason }}"
    mpi_type: "{{ 'pmix' if mpich_pmi | default('') == 'pmix' else omit }}"
    percent: "{{ fabric_test_percent }}"
  delegate_to: "{{ _fabric_test_controller }}"
  run_once: true
  register: _fabric_test_result

- name: Show the rates
  ansible.builtin.debug:
    msg: "{{ _fabric_test_result.report | default(['A check runs no jobs.']) }}"
  run_once: true

- name: Return the results as an artifact
  ansible.builtin.set_stats:
    data:
      gpuhpc_fabric_test: {report: "{{ _fabric_test_result.report }}", slow: "{{ _fabric_test_result.slow }}"}
    aggregate: false
  run_once: true
  when: _fabric_test_result is not skipped

- name: Fail for a slow node
  ansible.builtin.fail:
    msg: The node is slow, and was not drained. playbooks/repair.yml with --limit takes it out of service.
  when: inventory_hostname in _fabric_test_result.slow | default({})
