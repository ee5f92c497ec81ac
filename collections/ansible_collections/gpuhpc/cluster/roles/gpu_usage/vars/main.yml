---
_gpu_usage_samples: "{{ gpu_usage_enabled | bool and common_is_compute | bool and common_host.pci_gpus | length > 0 }}"
_gpu_usage_collects: "{{ gpu_usage_enabled | bool and common_runs_slurmctld }}"
_gpu_usage_has_command: "{{ gpu_usage_enabled | bool and (common_runs_slurmctld or common_is_login | bool) }}"
_gpu_usage_has_shards: "{{ slurm_gpu_shards | default(0) | int > 0 }}"
_gpu_usage_left: >-
  {{ ['sampler'] * (not _gpu_usage_samples and '/etc/systemd/system/gpuhpc-sampler.service' in common_host.files)
     + ['collector'] * (not _gpu_usage_collects and '/etc/systemd/system/gpuhpc-collector.service' in common_host.files)
     + ['command'] * (not _gpu_usage_has_command and '/usr/local/bin/gpuhpc' in common_host.files) }}
_gpu_usage_settings:
  format: 1
  port: "{{ gpu_usage_port | int }}"
  has_shards: "{{ _gpu_usage_has_shards }}"
  metrics_folder: "{{ health_metrics_folder | default('/var/lib/prometheus/node-exporter') }}"
  # A site's Prometheus that scrapes both would count each GPU twice.
  dcgm_metrics: "{{ monitoring_enabled | default(false) | bool or 'dcgm-exporter' not in common_host.monitors }}"
  labels_private_jobs: "{{ gpu_usage_labels_private_jobs | bool }}"
  idle_limits: "{{ gpu_usage_idle_limits | gpuhpc.cluster._idle_limits if common_runs_slurmctld else {} }}"
