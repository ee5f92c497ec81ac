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
