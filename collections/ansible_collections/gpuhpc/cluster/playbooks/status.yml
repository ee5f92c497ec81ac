---
- name: Check the inventory
  ansible.builtin.import_playbook: check_inventory.yml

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
