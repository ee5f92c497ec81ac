---
- name: Check the inventory
  ansible.builtin.import_playbook: check_inventory.yml

# Only the controller is logged in to, so a dead node shows in the table instead of stopping the run.
- name: Prove the cluster
  hosts: slurm_controller:slurm_compute
  gather_facts: false
  become: true
  roles:
    - gpuhpc.cluster.validate
