---
- name: Describe the host
  ansible.builtin.import_tasks: discover.yml

- name: Compare the nodes with their records
  gpuhpc.cluster.slurm_cluster:
    nodes: "{{ _slurm_records }}"
    accept_hardware: "{{ slurm_accept_hardware | gpuhpc.cluster._as_list }}"
    accept_job_loss: "{{ slurm_accept_job_loss | gpuhpc.cluster._as_list }}"
    strand_jobs: "{{ mig_strand_jobs | default(false) }}"
  check_mode: true
  changed_when: false
  diff: false
  delegate_to: "{{ common_controller }}"
  run_once: true
  register: slurm_comparison
