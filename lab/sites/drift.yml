---
ctl:
  standins: [containers]
  untidy: [firewall]
node:
  gpus: [a100-sxm4-40gb]
  driver: ""
  kernel: 6.1.0-1-cloud-amd64
  prepare: sh /etc/lab/run-current-kernel.sh
  ephemeral_disk: true
  standins: [repositories, apptainer, containers]
  untidy: [firewall]
  variables:
    slurm_time_servers: ctl
login:
  standins: [containers]
