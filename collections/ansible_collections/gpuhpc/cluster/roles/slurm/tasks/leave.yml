---
- name: Keep slurmd while the node has jobs
  ansible.builtin.meta: end_role
  when: _slurm_identity.name in _slurm_cluster.pending

- name: Stop slurmd
  ansible.builtin.systemd_service:
    name: slurmd
    state: stopped
    enabled: false

- name: Forget slurmd's settings
  ansible.builtin.file:
    path: /etc/systemd/system/slurmd.service.d/gpuhpc.conf
    state: absent
