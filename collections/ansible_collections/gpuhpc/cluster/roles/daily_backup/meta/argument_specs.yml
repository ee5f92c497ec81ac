---
argument_specs:
  main:
    short_description: Has the controller back itself up every day
    options:
      daily_backup_enabled:
        type: bool
        default: true
        description: Set to false to make none. Those that exist stay.
      daily_backup_time:
        type: str
        default: "03:30"
        description: The hour and minute, in the controller's time zone.
      daily_backup_kept:
        type: int
        default: 7
        description: How many to keep.
      daily_backup_folder:
        type: str
        default: /var/backups/gpuhpc/daily
        description: Where the controller keeps them. Put it on another disk or machine if you can.
      daily_backup_host:
        type: str
        default: ""
        description: >-
          A host of the inventory that gets a copy of each backup over SSH. No user may log in to it. By default the backup
          controller, if it has no other duty.
      daily_backup_address:
        type: str
        default: ""
        description: Where the controller reaches that host. By default its address in the cluster, or else its ansible_host.
      daily_backup_minutes:
        type: int
        default: 0
        description: If not 0, a further backup goes to that host every so many minutes. It keeps the last twelve of those.
