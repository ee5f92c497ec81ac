---
# The caller has drained the nodes, and resumes them.
- name: Measure the bandwidth between the GPUs
  gpuhpc.cluster.gpu_bandwidth:
  timeout: 600
  register: _health_bandwidth
  when: _health_has_pairs and not _health_is_busy | default(false)

- name: Compare the bandwidth with that of like nodes
  gpuhpc.cluster.slurm_bandwidth:
    rates: "{{ dict(_health_measured | map(attribute='inventory_hostname') | zip(_health_measured | map(attribute='_health_bandwidth.rates'))) }}"
    percent: "{{ health_bandwidth_percent }}"
  delegate_to: "{{ common_controller }}"
  run_once: true
  register: _health_judgement

- name: Report a slow node
  ansible.builtin.fail:
    msg: >-
      {{ inventory_hostname }}: {{ _health_judgement.slow[inventory_hostname] }}. It takes no jobs until it passes
      playbooks/bandwidth.yml.
  when: inventory_hostname in _health_judgement.slow
