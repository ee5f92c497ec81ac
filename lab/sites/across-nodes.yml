---
ctl: &host
  standins: [quick-mpich]
  variables: {mpich_device: auto}
  untidy: [firewall]
n1: &node
  <<: *host
  has_pytorch: true
  untidy: [resolved, docker0, firewall]
n2: *node
