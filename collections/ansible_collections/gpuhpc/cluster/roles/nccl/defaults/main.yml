---
nccl_enabled: false
nccl_version: 2.28.9
nccl_cuda: "13.0"
nccl_source: ""
nccl_checksum: ""
