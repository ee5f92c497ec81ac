---
ctl:
  untidy: [resolved, strict_umask, firewall]
gpu01:
  gpus: [l40, l40]
  ephemeral_disk: true
  untidy: [resolved, upgrades, packaged_driver, strict_umask, docker0]
gpu02:
  gpus: [h200-nvl, h200-nvl]
  untidy: [environment_modules, noexec_tmp, docker0, firewall]
cpu01:
  untidy: [no_tar]
  # This host comes without time sync, and there is no public server to ask.
  prepare: PATH=$PATH:/usr/lib/lab dpkg --purge chrony
  variables:
    slurm_time_servers: ctl
