---
- name: Check the inventory
  ansible.builtin.import_playbook: check_inventory.yml

- name: Check the hosts
  hosts: "{{ ['slurm_controller', 'slurm_backup_controller', 'slurm_compute', 'slurm_login'] | select('in', groups) | list }}"
  gather_facts: false
  become: true
  tags: [always]
  tasks:
    - name: Inspect the hosts, and check their variables
      ansible.builtin.import_role:
        name: gpuhpc.cluster.preflight
        # It has no variable of its own.
        rolespec_validate: false
