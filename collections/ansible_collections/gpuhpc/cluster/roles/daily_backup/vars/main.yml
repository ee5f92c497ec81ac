---
_daily_backup_is_wanted: "{{ daily_backup_enabled | bool and slurm_enabled | default(true) | bool }}"
_daily_backup_host: >-
  {{ daily_backup_host or ([common_backup_controller] | difference(groups['slurm_compute'] + groups['slurm_login'] | default([])) + ['']) | first }}
_daily_backup_sends: "{{ _daily_backup_is_wanted and _daily_backup_host | length > 0 }}"
# A host that is outside the run, or down, cannot be mended by it.
_daily_backup_prepares_host: >-
  {{ _daily_backup_sends and (_daily_backup_host in ansible_play_hosts or _daily_backup_host not in groups | gpuhpc.cluster._cluster_members) }}
_daily_backup_is_frequent: "{{ _daily_backup_sends and daily_backup_minutes | int > 0 }}"
_daily_backup_address: >-
  {{ daily_backup_address or (common_host.recorded_backup or {}).address | default('') * (_daily_backup_host == common_backup_controller)
     or slurm_identities[_daily_backup_host].address | default(hostvars[_daily_backup_host].ansible_host) | default(_daily_backup_host) }}
_daily_backup_ssh: /etc/gpuhpc/backup-ssh
_daily_backup_home: /var/lib/gpuhpc-backups
_daily_backup_receiver: "{{ lookup('gpuhpc.cluster.rendered', 'gpuhpc-receive-backup.j2') }}"
_daily_backup_left: >-
  {{ ['timer'] * (not _daily_backup_is_wanted and '/etc/systemd/system/gpuhpc-backup.timer' in common_host.files)
     + ['frequent'] * (not _daily_backup_is_frequent and '/etc/systemd/system/gpuhpc-send-backup.timer' in common_host.files) }}
