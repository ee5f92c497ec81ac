---
argument_specs:
  main:
    short_description: Keeps a working NVIDIA driver, or installs one
    options:
      nvidia_driver_enabled:
        type: bool
        default: true
        description: Set to false to leave this role's work to the site.
      nvidia_driver_kernel:
        type: str
        description: The kernel release whose headers are installed. By default the running one.
      nvidia_driver_repository:
        type: str
        default: https://developer.download.nvidia.com/compute/cuda/repos
        description: NVIDIA's package repositories or their mirror, for EL and Debian 13.
