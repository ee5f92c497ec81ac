---
- name: Drain the node, if it has no job
  gpuhpc.cluster.slurm_reserve:
    host: "{{ inventory_hostname }}"
    reason: changing its GPU driver
  delegate_to: "{{ common_controller }}"
  register: _nvidia_driver_reservation
  when: common_host.is_slurm_node

- name: Leave a busy node alone
  ansible.builtin.fail:
    msg: "{{ _nvidia_driver_wait_message }}"
  when: _nvidia_driver_reservation.busy | default(false) and common_host.driver.error is not none

- name: Report the change as pending, where the old driver works
  ansible.builtin.debug:
    msg: "{{ _nvidia_driver_wait_message }}"
  when: _nvidia_driver_reservation.busy | default(false)

- name: Put the pending change of driver in the summary
  gpuhpc.cluster.report:
    action: reboot, pending
    pending: it cannot {{ _nvidia_driver_disruption }} while it may be running jobs
    next: playbooks/maintain.yml
  when: _nvidia_driver_reservation.busy | default(false)

- name: Go on with the old driver
  ansible.builtin.meta: end_role
  when: _nvidia_driver_reservation.busy | default(false)
