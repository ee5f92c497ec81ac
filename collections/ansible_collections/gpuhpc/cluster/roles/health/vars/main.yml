---
_health_fatal_xids: "{{ health_fatal_xids | gpuhpc.cluster._as_list | map('int') }}"
# CUDA copies nothing between MIG instances.
_health_has_pairs: "{{ common_host.driver.gpus | length > 1 and common_host.driver.gpus | selectattr('slices', 'defined') | length == 0 }}"
_health_measured: "{{ common_batch | selectattr('_health_bandwidth.rates', 'defined') }}"
_health_checks: "{{ health_enabled | bool and common_is_compute | bool }}"
_health_files:
  - /etc/slurm/hooks/health.d/10-health
  - /etc/slurm/hooks/epilog.d/95-health
  - /etc/slurm/hooks/task-prolog.d/05-restart
  - /etc/gpuhpc/health.json
_health_services_left: >-
  {{ ['watch'] * (not health_enabled | bool and '/etc/systemd/system/gpuhpc-health.service' in common_host.files)
     + ['coordinator'] * (not (health_enabled | bool and common_runs_slurmctld)
                          and '/etc/systemd/system/gpuhpc-repair.service' in common_host.files) }}
_health_node_settings:
  format: 1
  fatal_xids: "{{ _health_fatal_xids }}"
  timeout_seconds: "{{ health_timeout_seconds | int }}"
  metrics_folder: "{{ health_metrics_folder }}"
  slowdown_seconds: "{{ health_slowdown_seconds | int }}"
  mounts: "{{ health_mounts | gpuhpc.cluster._as_list }}"
  skipped_checks: "{{ health_skipped_checks | gpuhpc.cluster._as_list }}"
  requeue: "{{ health_requeue | bool }}"
  repair: "{{ health_repair | bool }}"
_health_controller_settings:
  format: 1
  percent: "{{ health_repair_percent | int }}"
  webhook: "{{ health_webhook | trim }}"
  webhook_format: "{{ health_webhook_format }}"
  mail_to: "{{ health_mail_to | trim }}"
  mail_server: "{{ health_mail_server }}"
  proxy: "{{ common_proxy_environment }}"
  validation:
    user: "{{ validate_user | default('') or 'nobody' }}"
    sources: "{{ validate_nccl | default(false) | bool | gpuhpc.cluster._validation_programs }}"
    mpi_type: "{{ 'pmix' if mpich_pmi | default('') == 'pmix' else none }}"
    no_kernel_reason: "{{ validate_no_kernel_reason | default('') }}"
    no_mpi_reason: "{{ '' if mpich_enabled | default(true) | bool else 'mpich_enabled is false' }}"
