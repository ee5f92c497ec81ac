---
title: Health check
when: common_is_compute | bool or common_runs_slurmctld or _health_services_left | length > 0
slurm_keys:
  when: health_enabled | bool and health_requeue | bool
  # Otherwise a requeued job overwrites what it has printed.
  JobFileAppend: 1
parts:
  check:
    when: _health_checks
    node_program: true
    files:
      - {dest: /etc/gpuhpc/health.json, content: "{{ _health_node_settings | to_nice_json }}\n"}
      - {src: 10-health, dest: /etc/slurm/hooks/health.d/, mode: "0755"}
      - {copy: 95-health, dest: /etc/slurm/hooks/epilog.d/, mode: "0755"}
      - {copy: 05-restart, dest: /etc/slurm/hooks/task-prolog.d/, mode: "0755"}
    leaves: [/var/lib/prometheus/node-exporter/gpuhpc.prom]
  watch:
    when: _health_checks and common_host.pci_gpus | length > 0
    files:
      - {src: 30-health, dest: /etc/slurm/hooks/prolog.d/, mode: "0755"}
      - {copy: gpuhpc-health.service, dest: /etc/systemd/system/}
    units: [{name: gpuhpc-health, files: [/usr/local/sbin/gpuhpc-node, /etc/systemd/system/gpuhpc-health.service]}]
    leaves: [/var/lib/gpuhpc/incident.json]
  coordinator:
    when: health_enabled | bool and common_runs_slurmctld
    node_program: true
    files:
      - {dest: /etc/gpuhpc/repair.json, content: "{{ _health_controller_settings | to_nice_json }}\n", mode: "0600", secret: true}
      - {copy: gpuhpc-repair.service, dest: /etc/systemd/system/}
    units: [{name: gpuhpc-repair, files: [/usr/local/sbin/gpuhpc-node, /etc/gpuhpc/repair.json, /etc/systemd/system/gpuhpc-repair.service]}]
  no_check:
    when: not health_enabled | bool
    absent: "{{ _health_files + ([health_metrics_folder ~ '/gpuhpc.prom'] if health_metrics_folder else []) }}"
  unwanted:
    when: _health_services_left | length > 0
    pending: true
