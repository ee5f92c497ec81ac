---
argument_specs:
  main:
    short_description: Builds and installs Slurm packages
    options:
      slurm_build_enabled:
        type: bool
        default: true
        description: Set to false to leave this role's work to the site.
      slurm_build_version:
        type: str
        default: 26.05.6
        description: 24.11.0 or newer. A cluster keeps the one that it has, until playbooks/upgrade.yml.
      slurm_build_source:
        type: str
        description: The tarball's address, or a file on the control machine. By default SchedMD's download.
      slurm_build_checksum:
        type: str
        default: ""
        description: The tarball's SHA-256. Built in for 26.05.6, 25.11.8 and 25.05.9.
      slurm_build_patches:
        type: list
        elements: str
        default: []
        description: Files on the control machine, applied in order with patch -p1.
      slurm_build_cflags:
        type: str
        default: ""
        description: Compiler flags, added after the distribution's.
      slurm_build_rpmbuild_args:
        type: str
        default: ""
        description: Further options for rpmbuild, such as --with hdf5. Install their development packages first.
      slurm_build_prebuilt_dir:
        type: str
        default: ""
        description: >-
          A folder on the control machine with the site's own packages, under SchedMD's names. Nothing is compiled.
      slurm_build_torque_wrappers:
        type: bool
        default: false
        description: Installs qsub, qstat and the other Torque commands.
      slurm_build_pmix:
        type: bool
        default: true
        description: Builds and installs what `srun --mpi=pmix` needs.
      slurm_build_nvlink_guarantee:
        type: bool
        default: false
        description: Patches Slurm's scheduler, so that a job that fits in one NVLink group runs inside one.
