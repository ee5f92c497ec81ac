---
- name: Check the inventory
  ansible.builtin.import_playbook: check_inventory.yml

- name: Restore the controller
  hosts: "{{ ['slurm_controller', 'slurm_backup_controller', 'slurm_compute', 'slurm_login'] | select('in', groups) | list }}"
  gather_facts: false
  become: true
  any_errors_fatal: true
  roles:
    - gpuhpc.cluster.restore

- name: Bring the cluster back
  ansible.builtin.import_playbook: site.yml
