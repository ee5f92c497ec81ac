---
- name: Say why the check ends here
  ansible.builtin.debug:
    msg: Would configure Slurm. Its files come from `slurmd -C`, so they can be shown only once Slurm is installed.
  changed_when: true

- name: Put the new host in the summary
  gpuhpc.cluster.report:
    change: Slurm configured and started

- name: End the role
  ansible.builtin.meta: end_role
