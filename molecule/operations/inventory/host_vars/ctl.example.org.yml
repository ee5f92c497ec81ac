---
# On the controller alone, to show that a run without it keeps them.
slurm_partitions:
  gpu: {groups: [gpu_nodes], maxtime: "2:00:00"}
  spare:
slurm_conf:
  prologflags: X11
  Include: site.conf
slurm_extra_files:
  site.conf: MaxArraySize=777
