---
# The nodes are those of the site `jobs`, for the property test. The controllers' storage is a volume.
ctl:
  <<: &host
    cpus: package:1 core:8
    memory_gb: 16
    # No test needs those three, and every run is shorter without.
    variables: {failover_folder: /work/slurm, software_enabled: "false", cuda_enabled: "false", mpich_enabled: "false"}
  shares_work: true
  features: [fuse]
  prepare: mkdir --parents --mode=755 /work/slurm
ctl2:
  <<: *host
  shares_work: true
  untidy: [strict_umask, firewall]
n1:
  <<: *host
  gpus: [l40, l40]
n2:
  <<: *host
  gpus: [h200-nvl, h200-nvl]
cpu: *host
