---
# One cloud VM does everything. Give md01 your machine's address with ansible_host.
slurm_controller:
  hosts:
    md01:
slurm_login:
  hosts:
    md01:
slurm_compute:
  hosts:
    md01:
all:
  vars:
    slurm_build_torque_wrappers: true
