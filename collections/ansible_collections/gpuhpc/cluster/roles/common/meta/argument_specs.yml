---
argument_specs:
  main:
    short_description: What the other roles share
    options:
      common_controller:
        type: str
        description: The Slurm controller's inventory name. By default the host in slurm_controller.
      common_is_compute:
        type: bool
        description: Whether the host runs jobs. By default, whether it is in slurm_compute.
      common_is_login:
        type: bool
        description: Whether users log in to the host. By default, whether it is in slurm_login.
      common_is_controller_only:
        type: bool
        description: Whether the host is the controller and nothing else, and so needs no MPICH.
      common_slurm_uid:
        type: int
        default: 64030
        description: The uid of the slurm account, the same on all hosts. A cluster keeps the one that it has.
      common_slurm_gid:
        type: int
        description: Its gid. By default the one that the cluster has, or else the uid.
      common_proxy:
        type: str
        default: ""
        description: An HTTP proxy for downloads and packages. Without it the hosts' own settings apply.
      common_no_proxy:
        type: str
        default: localhost,127.0.0.1
        description: Hosts that are reached without common_proxy, separated by commas.
      common_gpu_wait_seconds:
        description: How long a host's GPUs may take to answer. After that the host fails, and the others go on.
        type: int
        default: 120
      common_wait_seconds:
        type: int
        default: 600
        description: How long to wait for cloud-init and package locks.
      common_allow_reboot:
        type: bool
        default: false
        description: >-
          Consent to install the current kernel where the running one has no headers, and to reboot a host that has no
          job. The machine that runs Ansible is never rebooted.
      common_bundle:
        type: str
        default: ""
        description: >-
          A folder on the control machine, made by playbooks/bundle.yml, that takes the place of every download.
      common_full_run:
        type: bool
        default: false
        description: Whether site.yml runs its roles even where its survey of the hosts finds nothing to do.
