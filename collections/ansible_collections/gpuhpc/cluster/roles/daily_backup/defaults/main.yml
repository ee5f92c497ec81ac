---
daily_backup_enabled: true
daily_backup_time: "03:30"
daily_backup_kept: 7
daily_backup_folder: /var/backups/gpuhpc/daily
daily_backup_host: ""
daily_backup_address: ""
daily_backup_minutes: 0
