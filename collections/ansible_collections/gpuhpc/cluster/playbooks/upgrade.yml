---
- name: Build the cluster, with consent to a newer Slurm
  ansible.builtin.import_playbook: site.yml
  vars:
    common_playbook: playbooks/upgrade.yml
