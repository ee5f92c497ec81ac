---
ctl: {}
gpu01:
  gpus: [l40, l40]
  ephemeral_disk: true
gpu02:
  gpus: [h200-nvl, h200-nvl]
cpu01:
  # This host comes without time sync.
  prepare: dpkg --purge chrony
  variables:
    slurm_time_servers: ctl
