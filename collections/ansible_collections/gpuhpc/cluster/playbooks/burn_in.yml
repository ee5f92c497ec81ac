---
- name: Run the preflight checks
  ansible.builtin.import_playbook: preflight.yml

- name: Burn in the idle nodes
  hosts: slurm_compute
  gather_facts: false
  become: true
  roles:
    - gpuhpc.cluster.burn_in
