---
_failover_applies: "{{ common_backup_controller | length > 0 and common_runs_slurmctld }}"
_failover_is_left: "{{ not _failover_applies and '/etc/gpuhpc/failover.json' in common_host.files }}"
# Shards share a GPU by design.
_failover_claims_gpus: >-
  {{ common_backup_controller | length > 0 and common_is_compute | bool and common_host.pci_gpus | length > 0
     and slurm_gpu_shards | default(0) | int == 0 }}
_failover_folder: "{{ (hostvars[common_controller].failover_folder | default(failover_folder)).rstrip('/') }}"
_failover_settings:
  format: 1
  folder: "{{ _failover_folder }}"
  is_backup: "{{ not common_is_controller }}"
  address: "{{ _failover_identities[inventory_hostname].address }}"
