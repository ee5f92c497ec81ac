---
_daily_backup_is_wanted: "{{ daily_backup_enabled | bool and slurm_enabled | default(true) | bool }}"
