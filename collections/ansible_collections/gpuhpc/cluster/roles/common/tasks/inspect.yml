---
- name: Inspect the host, after waiting for cloud-init and package locks
  gpuhpc.cluster.host_facts:
    slurm_uid: "{{ common_slurm_uid }}"
    wait_seconds: "{{ common_wait_seconds }}"
  register: _common_inspected
  tags: [always]
