---
- name: Leave out the nodes without GPUs
  ansible.builtin.meta: end_host
  when: common_host.driver.gpus | length == 0

- name: Name the nodes that cannot be tested
  ansible.builtin.debug:
    msg: "not tested: {{ _burn_in_obstacle }}"
  when: _burn_in_obstacle | length > 0

- name: Leave those out
  ansible.builtin.meta: end_host
  when: _burn_in_obstacle | length > 0

- name: Take the idle nodes out
  gpuhpc.cluster.slurm_repair:
    action: begin_burn_in
    reasons: "{{ dict(ansible_play_batch | product([''])) }}"
  delegate_to: "{{ common_controller }}"
  run_once: true
  register: _burn_in_drain

- name: Name the busy nodes
  ansible.builtin.debug:
    msg: "not tested: {{ _burn_in_drain.problems[inventory_hostname] }}"
  when: inventory_hostname in _burn_in_drain.problems

- name: Leave the busy nodes out
  ansible.builtin.meta: end_host
  when: inventory_hostname in _burn_in_drain.problems

- name: Load the GPUs
  gpuhpc.cluster.gpu_burn_in:
    seconds: "{{ burn_in_seconds }}"
    matrix_size: "{{ burn_in_matrix_size }}"
  # An idle connection may be cut.
  async: "{{ burn_in_seconds | int + 1800 }}"
  poll: "{{ [burn_in_seconds | int, 30] | min }}"
  register: _burn_in_result

- name: Compare each GPU with its peers
  ansible.builtin.set_fact:
    _burn_in_verdict: "{{ _burn_in_results | gpuhpc.cluster._burn_in_verdict(burn_in_percent | int, burn_in_degrees | int) }}"
  run_once: true

- name: Show the results
  ansible.builtin.debug:
    msg: "{{ _burn_in_verdict.table }}"
  run_once: true

- name: Return the results as an artifact
  ansible.builtin.set_stats:
    data:
      gpuhpc_burn_in: {gpus: "{{ _burn_in_results }}", failures: "{{ _burn_in_verdict.failures }}"}
    aggregate: false
  run_once: true

- name: Resume the nodes that passed, and keep the others out
  gpuhpc.cluster.slurm_repair:
    action: end_burn_in
    reasons: "{{ dict(ansible_play_batch | product([''])) | combine(_burn_in_verdict.failures) }}"
  delegate_to: "{{ common_controller }}"
  run_once: true

- name: Name the nodes that failed
  ansible.builtin.fail:
    msg: "{{ inventory_hostname }} takes no jobs: {{ _burn_in_verdict.failures[inventory_hostname] }}."
  when: inventory_hostname in _burn_in_verdict.failures
