---
- name: Check the nodes' health
  gpuhpc.cluster.node_health:
  register: _repair_health

- name: Validate the nodes, and resume those that pass
  gpuhpc.cluster.slurm_repair:
    action: return
    reasons: "{{ dict(ansible_play_hosts | zip(_repair_faults)) }}"
  delegate_to: "{{ _repair_controller }}"
  run_once: true
  register: _repair_result

- name: Name the nodes that stay out
  ansible.builtin.fail:
    msg: "{{ inventory_hostname }} stays out: {{ _repair_result.problems[inventory_hostname] | trim('.') }}."
  when: inventory_hostname in _repair_result.problems

- name: Say what was done
  ansible.builtin.debug:
    msg: "{{ _repair_result.outcomes[inventory_hostname] | default('in service already') }}"
