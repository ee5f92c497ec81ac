---
- name: Check the inventory
  ansible.builtin.import_playbook: check_inventory.yml

# Only the controller is logged in to.
- name: Test the fabric
  hosts: slurm_compute
  gather_facts: false
  become: true
  roles:
    - gpuhpc.cluster.fabric_test
