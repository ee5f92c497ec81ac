---
slurm_enabled: true
slurm_cluster_name: "{{ common_kept.slurm_cluster_name | default('cluster') }}"
slurm_partitions:
  all: {}
slurm_conf: {}
slurm_cgroup_conf: {}
slurm_extra_files: {}
slurm_constrain_cores: true
slurm_subnet: ""

slurm_node_conf: {}
slurm_gpu_aliases: {}
slurm_gpu_shards: 0
slurm_private_shm: true
slurm_reserved_memory_mb: auto
slurm_accept_hardware: []
slurm_accept_job_loss: []

slurm_manage_hosts_file: true
slurm_manage_firewall: true
slurm_manage_time_sync: true
slurm_time_servers: []
slurm_register_timeout_seconds: 180
slurm_topology: auto
