---
# Both controllers mount it from a third machine.
failover_folder: /srv/slurm
health_requeue: true
health_repair: true
users_local: {ada: {groups: [physics]}, bob: {}}
