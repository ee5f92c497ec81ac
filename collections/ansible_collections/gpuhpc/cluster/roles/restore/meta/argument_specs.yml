---
argument_specs:
  main:
    short_description: Puts a backup on a fresh controller
    options:
      restore_file:
        type: str
        default: ""
        description: An archive from playbooks/backup.yml, on the control machine. Pass it with -e.
      restore_end_jobs:
        type: bool
        default: false
        description: Consent although jobs that started after the backup, or run on a node that does not answer, would end.
      restore_job_id_margin:
        type: int
        default: 100000
        description: How far above the last known job id the next one lies, so that no id is used twice.
