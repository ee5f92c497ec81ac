---
- name: Run the preflight checks
  ansible.builtin.import_playbook: preflight.yml
  vars:
    common_playbook: playbooks/rotate_key.yml

- name: Rotate the munge key
  hosts: "{{ ['slurm_controller', 'slurm_backup_controller', 'slurm_compute', 'slurm_login'] | select('in', groups) | list }}"
  gather_facts: false
  become: true
  vars:
    common_playbook: playbooks/rotate_key.yml
  tasks:
    - name: Replace the key on every host
      ansible.builtin.include_role:
        name: gpuhpc.cluster.munge
        tasks_from: rotate
      vars:
        munge_makes_new_key: true

    - name: Sum up
      ansible.builtin.import_role:
        name: gpuhpc.cluster.status
