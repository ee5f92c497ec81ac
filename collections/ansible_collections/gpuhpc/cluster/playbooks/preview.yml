---
- name: Preview the configuration
  hosts: localhost
  connection: local
  gather_facts: false
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    # Skips the inspection of this machine, which is no cluster host.
    _common_inspected: true
  tasks:
    - name: Turn slurm_preview_file into files in slurm_preview_dir
      ansible.builtin.include_role:
        name: gpuhpc.cluster.slurm
        tasks_from: preview
