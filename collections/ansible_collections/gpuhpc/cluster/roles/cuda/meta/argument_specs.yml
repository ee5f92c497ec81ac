---
argument_specs:
  main:
    short_description: Installs CUDA toolkits on GPU and login hosts
    options:
      cuda_enabled:
        type: bool
        default: true
        description: Set to false to leave this role's work to the site.
      cuda_version:
        type: str
        default: auto
        description: >-
          The default release, with three numbers. auto is one that suits all the cluster's GPUs, drivers and systems,
          and the cluster keeps it.
      cuda_components:
        type: str
        choices: [minimal, full]
        default: full
        description: minimal is nvcc and the runtime. full adds the maths libraries, the debugger and tools.
      cuda_mirror:
        type: str
        default: https://developer.download.nvidia.com/compute/cuda/redist
        description: >-
          The address of NVIDIA's redistributable archives, or a folder on the hosts with the same layout. Slurm's
          build takes NVML's header from release 12.9.1 there.
      cuda_manifest_checksums:
        type: dict
        default: {}
        description: >-
          The SHA-256 of redistrib_VERSION.json by version. The manifest holds the checksums of the archives.
      cuda_extra_versions:
        type: list
        elements: str
        default: []
        description: Further releases, installed beside cuda_version.
      cuda_method:
        type: str
        choices: [archives, packages]
        default: archives
        description: packages come from NVIDIA's repository, in the newest update of each X.Y.
