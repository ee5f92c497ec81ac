---
# With as many features as containers can have.
all:
  vars:
    users_local:
      ada: {groups: [physics]}
    accounting_accounts:
      physics: {groups: [physics], users: [demo]}
    access_ssh_needs_job: true
    enroot_enabled: true
    monitoring_enabled: true
    mail_relay: 127.0.0.1:8025
slurm_controller:
  hosts:
    ctl:
slurm_login:
  hosts:
    login:
slurm_compute:
  hosts:
    node:
      apptainer_enabled: true
      mig: all-3g.20gb
