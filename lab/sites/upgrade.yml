---
ctl:
  untidy: [firewall]
gpu01:
  gpus: [l40, l40]
  # A new cluster would get an older CUDA for it.
  driver: 550.163.01
  ephemeral_disk: true
  untidy: [firewall]
