---
- name: Write and load the partitions, and keep all else
  gpuhpc.cluster.slurm_cluster:
    partitions: "{{ slurm_partitions }}"
    accept_job_loss: "{{ slurm_accept_job_loss | gpuhpc.cluster._as_list }}"
  register: _slurm_cluster
  when: slurm_enabled | bool

- name: Put the new partitions in the summary
  gpuhpc.cluster.report:
    hosts: []
    change: "{{ _slurm_cluster.summary | join('; ') }}"
  when: _slurm_cluster is changed
