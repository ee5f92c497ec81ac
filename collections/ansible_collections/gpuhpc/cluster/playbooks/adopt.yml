---
- name: Run the preflight checks
  ansible.builtin.import_playbook: preflight.yml
  vars:
    common_playbook: playbooks/adopt.yml

- name: Take the cluster over
  hosts: "{{ ['slurm_controller', 'slurm_backup_controller', 'slurm_compute', 'slurm_login'] | select('in', groups) | list }}"
  gather_facts: false
  become: true
  any_errors_fatal: true
  roles:
    - gpuhpc.cluster.adopt

- name: Build the cluster on what was kept
  ansible.builtin.import_playbook: site.yml
