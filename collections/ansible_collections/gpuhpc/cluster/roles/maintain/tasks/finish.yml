---
- name: Stop if the change is still pending
  ansible.builtin.fail:
    msg: "{{ inventory_hostname }} has not changed. {{ mig_drain.obstacles[inventory_hostname] }}."
  when: inventory_hostname in mig_drain.obstacles | default({})

- name: Validate the nodes, and keep other jobs off them meanwhile
  block:
    - name: Stop at a fault
      ansible.builtin.fail:
        msg: "{{ slurm_health.faults | join('; ') }}"
      when: slurm_health.faults | default([]) | length > 0

    - name: Test the bandwidth
      ansible.builtin.include_role:
        name: gpuhpc.cluster.health
        tasks_from: bandwidth
      when: health_enabled | bool and health_bandwidth_test | bool

    - name: Resume the nodes for root alone
      gpuhpc.cluster.slurm_maintenance:
        changes: "{{ _maintain_batch }}"
        action: try
        wait_seconds: "{{ slurm_register_timeout_seconds }}"
      delegate_to: "{{ common_controller }}"
      run_once: true
      register: _maintain_trial

    - name: Run jobs on the nodes
      ansible.builtin.include_role:
        name: gpuhpc.cluster.validate
      vars:
        validate_only_hosts: "{{ ansible_play_batch }}"
        validate_reservation: "{{ _maintain_trial.reservation }}"
  rescue:
    - name: Keep the node drained
      gpuhpc.cluster.slurm_maintenance:
        changes: "{{ {inventory_hostname: none} }}"
        action: hold
        reason: failed its validation after maintenance
      delegate_to: "{{ common_controller }}"

    - name: Stop at this batch
      ansible.builtin.fail:
        msg: >-
          {{ inventory_hostname }} stays drained, and no further node is changed:
          {{ ansible_failed_result.msg | default('another node of its batch failed') | trim('.') }}. Repair that and run this again.

- name: Open the nodes to all
  gpuhpc.cluster.slurm_maintenance:
    changes: "{{ _maintain_batch }}"
    action: end
  delegate_to: "{{ common_controller }}"
  run_once: true

- name: Note the maintenance
  gpuhpc.cluster.report:
    change: "maintained for {{ _maintain_plan.changes | join('; ') }}"
    action: drain
