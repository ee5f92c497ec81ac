---
slurm_partitions:
  gpu: {groups: [gpu]}
  cpu: {groups: [cpu], description: For preparing data.}
slurm_build_nvlink_guarantee: true
nccl_enabled: true
