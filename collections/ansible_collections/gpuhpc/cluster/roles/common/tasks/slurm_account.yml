---
- name: Add the slurm group
  ansible.builtin.group:
    name: slurm
    gid: "{{ common_slurm_gid }}"
    system: true
  when: common_host.slurm_account.gid is none

- name: Add the slurm user
  ansible.builtin.user:
    name: slurm
    uid: "{{ common_slurm_uid }}"
    group: slurm
    system: true
    home: /var/spool/slurmctld
    create_home: false
    shell: /usr/sbin/nologin
  when: common_host.slurm_account.uid is none
