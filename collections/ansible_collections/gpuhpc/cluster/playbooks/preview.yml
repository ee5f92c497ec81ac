---
- name: Preview the configuration
  hosts: localhost
  connection: local
  gather_facts: false
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    # Skips the inspection of this machine, which is no cluster host.
    common_inspected: true
  tasks:
    - name: Check Ansible's version
      ansible.builtin.import_role:
        name: gpuhpc.cluster.preflight
        tasks_from: ansible_version

    - name: Check the variables
      gpuhpc.cluster.preflight:
        stage: preview

    - name: Turn slurm_preview_text or slurm_preview_file into Slurm's files
      ansible.builtin.include_role:
        name: gpuhpc.cluster.slurm
        tasks_from: preview
