---
- name: Have Slurm run the health check, or remove it
  gpuhpc.cluster.converge:
