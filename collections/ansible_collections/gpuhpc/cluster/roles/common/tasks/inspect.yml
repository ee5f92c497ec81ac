---
- name: Inspect the host, after waiting for cloud-init and package locks
  gpuhpc.cluster.host_facts:
    slurm_uid: "{{ common_slurm_uid }}"
    slurm_gid: "{{ common_slurm_gid }}"
    wait_seconds: "{{ common_wait_seconds }}"
    gpu_wait_seconds: "{{ common_gpu_wait_seconds }}"
    calendar: "{{ accounting_dump_schedule | string if common_is_controller and accounting_dump_schedule is defined else omit }}"
    look_for_headers: "{{ common_is_image or nvidia_driver_replace | default(false) | bool }}"
  environment: "{{ common_proxy_environment }}"
  register: common_inspected
  tags: [always]
