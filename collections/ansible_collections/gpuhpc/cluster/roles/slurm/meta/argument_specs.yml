---
argument_specs:
  main:
    short_description: Configures and runs Slurm
    options:
      slurm_enabled:
        type: bool
        default: true
        description: Set to false to leave this role's work to the site.
      slurm_cluster_name:
        type: str
        default: cluster
        description: Slurm's ClusterName. A cluster keeps the one that it has.
      slurm_partitions:
        type: dict
        default: {all: {}}
        description: >-
          By partition name, its inventory `groups` (all nodes if omitted), `max_gpus_per_job`, a `description` for the
          guide, and any Slurm keys. The first is the default unless one says Default.
      slurm_conf:
        type: dict
        default: {}
        description: Keys for slurm.conf, in Slurm's spelling. A list gives several values, and null removes a key.
      slurm_cgroup_conf:
        type: dict
        default: {}
        description: Keys for cgroup.conf, likewise.
      slurm_extra_files:
        type: dict
        default: {}
        description: >-
          By name, the text of further files beside slurm.conf, such as topology.conf or the target of an Include.
      slurm_constrain_cores:
        type: bool
        default: true
        description: Confines each job to its cores.
      slurm_subnet:
        type: str
        default: ""
        description: >-
          The IPv4 subnet in which hosts reach each other. By default it is chosen from their interfaces.
      slurm_node_conf:
        type: dict
        default: {}
        description: Keys for this host's NodeName line. Features and Gres are added to the discovered ones.
      slurm_gpu_aliases:
        type: dict
        default: {}
        description: Shorter --gres types by default type. Slurm needs each to be a part of the GPU's name.
      slurm_gpu_shards:
        type: int
        default: 0
        description: How many jobs may share each of this host's GPUs and slices, by asking for --gres=shard:1.
      slurm_private_shm:
        type: bool
        default: true
        description: Gives each job a /dev/shm of its own, which goes with the job. A node switches only while it is idle.
      slurm_reserved_memory_mb:
        type: str
        default: auto
        description: Memory kept from jobs. auto is 3%, at least 1 GB, and at most an eighth.
      slurm_accept_hardware:
        type: list
        elements: str
        default: []
        description: >-
          Nodes whose record is updated although they have lost GPUs, NVLinks, ports or memory. Pass it with -e, for one run.
      slurm_accept_job_loss:
        type: list
        elements: str
        default: []
        description: >-
          The ids of the jobs that a change may end or strand, such as 41,50-52. A refusal gives the value. Pass it with
          -e, for one run.
      slurm_manage_hosts_file:
        type: bool
        default: true
        description: Lists in /etc/hosts the cluster's hosts, and takes the host's own name off loopback.
      slurm_manage_firewall:
        type: bool
        default: true
        description: Where firewalld or ufw is active, opens Slurm's ports to the cluster, and all TCP among compute and login hosts.
      slurm_manage_time_sync:
        type: bool
        default: true
        description: Installs chrony where no time service runs.
      slurm_time_servers:
        type: list
        elements: str
        default: []
        description: If set, chrony uses these servers, and replaces any other time service.
      slurm_register_timeout_seconds:
        type: int
        default: 180
        description: How long to wait for the nodes to register.
      slurm_topology:
        type: str
        choices: [auto, generate, none]
        default: auto
        description: >-
          Whether Slurm schedules by the switches or NVLink domains that were found. With auto, a new cluster does, and one
          that already runs is only told of them.
