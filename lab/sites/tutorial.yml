---
head: {}
gpu01: &node
  gpus: [l40, l40]
gpu02: *node
