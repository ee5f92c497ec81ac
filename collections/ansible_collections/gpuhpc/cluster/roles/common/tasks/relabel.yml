---
# Roles find a node's jobs by the inventory name in its record.
- name: Note the new inventory names of known hosts
  gpuhpc.cluster.slurm_rename:
    renames: "{{ common_renames }}"
    records_only: true
  delegate_to: "{{ common_controller }}"
  run_once: true
  when: common_renames | length > 0
  tags: [always]
