---
- name: Take the nodes out
  hosts: slurm_compute
  gather_facts: false
  become: true
  roles:
    - gpuhpc.cluster.repair
