---
ctl: &host
  kernel: 6.1.0-1-cloud-amd64
  cpus: package:1 core:8
  memory_gb: 16
n1: &node
  <<: *host
  gpus: [h200-nvl, h200-nvl]
  has_pytorch: true
  # A container has this machine's uptime, by which slurmctld would never see it boot.
  prepare: >-
    mkdir -p /etc/systemd/system/slurmd.service.d &&
    printf '[Service]\nEnvironment=SLURMD_OPTIONS=-b\n' > /etc/systemd/system/slurmd.service.d/lab-boot.conf
n2:
  <<: *node
  minors: [1, 0]
  ephemeral_disk: true
n3:
  <<: *node
  features: [passthrough]
n4: *node
