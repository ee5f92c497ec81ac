---
- name: Keep slurmd while the node has jobs
  ansible.builtin.meta: end_role
  when: _slurm_identity.name in _slurm_cluster.pending

- name: Stop slurmd, and remove its settings
  gpuhpc.cluster.converge:
    parts: [slurmd]
    remove: true
