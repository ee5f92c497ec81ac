---
- name: Check the inventory
  ansible.builtin.import_playbook: check_inventory.yml

- name: Uninstall
  hosts: "{{ ['slurm_controller', 'slurm_backup_controller', 'slurm_compute', 'slurm_login'] | select('in', groups) | list }}"
  gather_facts: false
  become: true
  any_errors_fatal: true
  roles:
    - gpuhpc.cluster.uninstall
