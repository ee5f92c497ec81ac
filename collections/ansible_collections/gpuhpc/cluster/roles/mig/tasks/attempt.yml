---
- name: Change the GPUs, and leave the node in order if that fails
  block:
    - name: Apply the layout
      gpuhpc.cluster.converge:
        parts: [layout]
      register: _mig_result
  rescue:
    - name: Start slurmd on the old layout
      ansible.builtin.systemd_service:
        name: slurmd
        state: started
        enabled: true
      when: common_host.is_slurm_node and _mig_result.intact | default(false)

    - name: Resume the node, or keep it drained with the reason
      gpuhpc.cluster.slurm_maintenance:
        changes: "{{ _mig_this_node }}"
        action: "{{ 'release' if _mig_result.intact | default(false) else 'hold' }}"
        reason: "MIG change failed: {{ _mig_result.msg | truncate(300) }}"
      delegate_to: "{{ common_controller }}"
      when: common_host.is_slurm_node

    - name: Report the failure
      ansible.builtin.fail:
        msg: "{{ inventory_hostname }}: {{ _mig_result.msg }}"
