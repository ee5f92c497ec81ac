---
- name: Check the request
  hosts: slurm_compute
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - name: Ask for nodes
      ansible.builtin.include_role:
        name: gpuhpc.cluster.repair
        tasks_from: request

- name: Bring the nodes up to date
  ansible.builtin.import_playbook: ../site.yml

- name: Bring the nodes back
  hosts: slurm_compute
  gather_facts: false
  become: true
  tasks:
    - name: Validate and resume them
      ansible.builtin.include_role:
        name: gpuhpc.cluster.repair
        tasks_from: return
