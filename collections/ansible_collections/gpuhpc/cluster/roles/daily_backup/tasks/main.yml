---
- name: Schedule the controller's daily backup
  gpuhpc.cluster.converge:
    parts: [timer]

- name: End the daily backups
  gpuhpc.cluster.converge:
    parts: [timer]
    remove: true
  when: not _daily_backup_is_wanted and '/etc/systemd/system/gpuhpc-backup.timer' in common_host.files
