---
ctl: {}
gpu01:
  gpus: [l40, l40]
  ephemeral_disk: true
gpu02:
  gpus: [h200-nvl, h200-nvl]
  # So that jobs across nodes pass a firewall.
  prepare: ufw allow 22/tcp && ufw --force enable
cpu01:
  # This host comes without time sync, and there is no public server to ask.
  prepare: dpkg --purge chrony
  variables:
    slurm_time_servers: ctl
