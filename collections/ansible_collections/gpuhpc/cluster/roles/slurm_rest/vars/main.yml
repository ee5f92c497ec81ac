---
_slurm_rest_applies: "{{ slurm_rest_enabled | bool and common_runs_slurmctld }}"
_slurm_rest_has_tls: "{{ _slurm_rest_applies and slurm_rest_certificate | length > 0 }}"
_slurm_rest_left: >-
  {{ ['tls'] * (not _slurm_rest_has_tls and '/etc/systemd/system/gpuhpc-rest-tls.service' in common_host.files)
     + ['daemon'] * (not _slurm_rest_applies and '/etc/systemd/system/slurmrestd.service.d/gpuhpc.conf' in common_host.files) }}
