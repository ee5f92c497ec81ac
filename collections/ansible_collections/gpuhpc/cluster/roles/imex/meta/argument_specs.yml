---
argument_specs:
  main:
    short_description: Runs IMEX, through which GPUs of different nodes share memory over NVLink
    options:
      imex_enabled:
        type: bool
        default: true
        description: Set to false to leave IMEX and Slurm's SwitchType to the site.
