---
argument_specs:
  main:
    short_description: Lets the host of slurm_backup_controller take over from the primary
    options:
      failover_folder:
        type: str
        default: ""
        description: >-
          An empty folder of root's, on storage that both controllers have mounted and neither serves. It gets Slurm's state
          and the records.
