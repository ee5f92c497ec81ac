---
title: Status
parts:
  nodes:
    stage: after
    module: slurm_status
    args: {last_runs: "{{ _status_last_runs }}"}
    register: status_nodes
