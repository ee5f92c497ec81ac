---
- name: Check the inventory
  ansible.builtin.import_playbook: check_inventory.yml

# Either may be the only one that answers.
- name: Find the active controller
  hosts: "{{ 'slurm_controller:slurm_backup_controller' if groups['slurm_backup_controller'] | default([]) else '!all' }}"
  gather_facts: false
  become: true
  check_mode: true
  ignore_unreachable: true
  tasks:
    - name: Ask each controller
      gpuhpc.cluster.failover_state:
      register: _status_controller_state

    - name: Say what each is doing
      ansible.builtin.debug:
        msg: "{{ inventory_hostname }} is {{ _status_controller_state.duty | default('out of reach') }}."

# First, so that the table has them whatever else fails.
- name: Read the nodes' states
  hosts: slurm_controller
  gather_facts: false
  become: true
  roles:
    - gpuhpc.cluster.status

- name: Compare the hosts with the inventory, and change nothing
  ansible.builtin.import_playbook: site.yml
  vars:
    common_playbook: playbooks/status.yml
