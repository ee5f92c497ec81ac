---
- name: Say why the MIG change waits
  ansible.builtin.debug:
    msg: >-
      {{ inventory_hostname }}: the MIG change is pending ({{ mig_plan.changes | join('; ') }}). {{ _mig_obstacle }}.
      playbooks/maintain.yml drains the node and applies it.

- name: Put the pending MIG change in the summary
  gpuhpc.cluster.report:
    action: drain, pending
    pending: "a MIG change{{ _mig_new_gres }}, waits. {{ _mig_obstacle }}"
    next: playbooks/maintain.yml
  # A check has no other task that counts it.
  changed_when: common_is_check

- name: Return the pending MIG change as an artifact
  ansible.builtin.set_stats:
    data:
      gpuhpc_mig_pending: "{{ {inventory_hostname: mig_plan.changes} }}"
