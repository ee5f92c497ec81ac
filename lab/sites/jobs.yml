---
ctl: &host
  cpus: package:1 core:8
  memory_gb: 16
n1:
  <<: *host
  gpus: [l40, l40]
  ephemeral_disk: true
n2:
  <<: *host
  gpus: [h200-nvl, h200-nvl]
cpu: *host
