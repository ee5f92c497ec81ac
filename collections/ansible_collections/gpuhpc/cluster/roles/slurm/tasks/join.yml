---
- name: Stop slurmd on a host that has left slurm_compute
  ansible.builtin.include_tasks: leave.yml
  when: _slurm_leaves

- name: Run slurmd or sackd, and tell it where the controller is
  gpuhpc.cluster.converge:
    parts: [slurmd, sackd]

- name: Report missing hardware
  ansible.builtin.fail:
    msg: >-
      {{ inventory_hostname }}: {{ _slurm_cluster.alarms[_slurm_identity.name] }}, so it takes no new jobs. Repair it
      and run again, or accept the loss: ansible-playbook -i INVENTORY site.yml -e slurm_accept_hardware={{ _slurm_identity.name }}
  when: _slurm_identity.name in _slurm_cluster.alarms

- name: Check the node's health
  gpuhpc.cluster.converge:
    parts: [health]
  register: slurm_health

- name: Wait until every node has registered
  gpuhpc.cluster.converge:
    parts: [registration]
  delegate_to: "{{ common_controller }}"
  run_once: true
