---
all:
  hosts:
    ldap:
  vars:
    # None has a part in logins or in the API, and every run is shorter without.
    software_enabled: false
    cuda_enabled: false
    mpich_enabled: false
    slurm_partitions: {all: {}, short: {max_gpus_per_job: 1}}
    slurm_rest_enabled: true
    daily_backup_host: ldap
    daily_backup_minutes: 5
slurm_controller:
  hosts:
    ctl:
slurm_login:
  hosts:
    ctl:
slurm_compute:
  hosts:
    n1:
