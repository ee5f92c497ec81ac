---
ctl: &host
  standins: [quick-mpich]
  variables: {mpich_device: auto}
  untidy: [firewall]
n1:
  <<: *host
  has_pytorch: true
  untidy: [resolved, docker0, firewall]
# It joins later. Each of its GPUs is near two of its four sockets, which Slurm rejects from 25.11 on.
n2:
  <<: *host
  has_pytorch: true
  untidy: [resolved, docker0, firewall]
  gpus: [l40, l40]
  nvlink: [[0, 1]]
  cpus: package:4 core:2
  prepare: touch /var/lib/lab-gpus-near-two-sockets
