---
# If it registered with GPUs that differ from slurm.conf's, Slurm would replace our drain with its own.
# The slurm role starts it again.
- name: Stop slurmd, also across a reboot
  ansible.builtin.systemd_service:
    name: slurmd
    state: stopped
    enabled: false
  when: common_host.is_slurm_node

- name: Change the GPUs
  ansible.builtin.include_tasks: attempt.yml

- name: Reboot for the new mode
  when: _mig_result.needs_reboot
  block:
    - name: Show in Slurm what the node waits for
      gpuhpc.cluster.slurm_maintenance:
        changes: "{{ _mig_this_node }}"
        action: hold
        reason: a new MIG mode waits for a reboot
      delegate_to: "{{ common_controller }}"
      when: common_host.is_slurm_node

    - name: Go on only with consent
      ansible.builtin.include_role:
        name: gpuhpc.cluster.common
        tasks_from: reboot_consent
      vars:
        common_reboot_reason: its GPUs cannot be reset while it runs, so their new MIG mode is pending

    - name: Reboot
      ansible.builtin.include_role:
        name: gpuhpc.cluster.common
        tasks_from: reboot

    - name: Wait for the boot unit, which makes the MIG instances
      ansible.builtin.systemd_service:
        name: gpuhpc-mig
        state: started
