---
- name: Skip the role when switched off, and on all hosts but the controller
  ansible.builtin.meta: end_role
  when: not accounting_enabled | bool or not common_is_controller

- name: Install MariaDB, sized for Slurm unless it is the site's
  gpuhpc.cluster.converge:
    parts: [tuning, packages]

- name: End a check before the first run
  ansible.builtin.meta: end_role
  when: common_is_check and not common_host.has_accounting

- name: Add the slurm account
  ansible.builtin.include_role:
    name: gpuhpc.cluster.common
    tasks_from: slurm_account
  when: none in [common_host.slurm_account.uid, common_host.slurm_account.gid]

- name: Run MariaDB
  gpuhpc.cluster.converge:
    parts: [mariadb, database, program]

# Before slurmdbd starts, or an active backup controller would meet an empty database.
- name: Load the database of a restored controller
  ansible.builtin.include_tasks: restore.yml
  when: common_host.takeover is not none

- name: Run slurmdbd, keep the accounts, and schedule dumps and their sync
  gpuhpc.cluster.converge:
    parts: [slurmdbd, accounts, timers]
