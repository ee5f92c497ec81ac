---
# No part of the cluster: ibsim and a subnet manager.
switches:
  prepare: sh /etc/lab/infiniband.sh serve
ctl:
  variables: {nccl_enabled: "false"}
# The racks alternate, so that Slurm's own order of nodes would be wrong.
gpu01:
  <<: &node
    gpus: [h200-nvl, h200-nvl, h200-nvl, h200-nvl]
    nvlink: [[0, 2], [1, 3]]
    cpus: package:1 core:16
    untidy: [imex_on_offer]
    prepare: sh /etc/lab/infiniband.sh attach
    # NCCL is large, so one node has it.
    variables: {nccl_enabled: "false"}
  standins: [nccl]
  variables: {}
  adapters:
    - {switch: rack-a-rail-0, port: 1, gpus: [0, 1]}
    - {switch: storage, port: 1}
    - {switch: rack-a-rail-1, port: 1, gpus: [2, 3]}
gpu02:
  <<: *node
  adapters:
    - {switch: rack-b-rail-0, port: 1, gpus: [0, 1]}
    - {switch: storage, port: 2}
    - {switch: rack-b-rail-1, port: 1, gpus: [2, 3]}
gpu03:
  <<: *node
  adapters:
    - {switch: rack-a-rail-0, port: 2, gpus: [0, 1]}
    - {switch: storage, port: 3}
    - {switch: rack-a-rail-1, port: 2, gpus: [2, 3]}
gpu04:
  <<: *node
  adapters:
    - {switch: rack-b-rail-0, port: 2, gpus: [0, 1]}
    - {switch: storage, port: 4}
    - {switch: rack-b-rail-1, port: 2, gpus: [2, 3]}
