---
users_local:
  ada: {groups: [physics]}
  bob: {groups: [physics]}
accounting_accounts:
  physics:
    groups: [physics]
    users: [demo]
    max_gpus: 2
    user_max_gpus: {bob: 1}
slurm_conf:
  SchedulerParameters: bf_continue
