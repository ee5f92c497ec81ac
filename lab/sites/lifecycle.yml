---
ctl: {}
n1:
  gpus: [l40, l40]
  untidy: [firewall]
n2:
  gpus: [a100-sxm4-40gb, a100-sxm4-40gb]
