---
title: Health check
when: common_is_compute | bool
parts:
  check:
    when: health_enabled | bool
    node_program: true
    files: [{src: 10-health, dest: /etc/slurm/hooks/health.d/, mode: "0755"}]
    leaves: [/var/lib/prometheus/node-exporter/gpuhpc.prom]
  no_check:
    when: not health_enabled | bool
    absent: "{{ ['/etc/slurm/hooks/health.d/10-health'] + ([health_metrics_folder ~ '/gpuhpc.prom'] if health_metrics_folder else []) }}"
