---
argument_specs:
  main:
    short_description: Keeps a working NVIDIA driver, or installs the one that suits the GPUs
    options:
      nvidia_driver_enabled:
        type: bool
        default: true
        description: Set to false to leave this role's work to the site.
      nvidia_driver_source:
        type: str
        choices: [auto, nvidia, distribution, runfile]
        default: auto
        description: >-
          auto is the runfile if one is given, Ubuntu's own packages where they do, and otherwise NVIDIA's repository.
      nvidia_driver_branch:
        type: str
        default: auto
        description: Such as 595. auto is the oldest long-term branch that fits, 580 or 620.
      nvidia_driver_modules:
        type: str
        choices: [auto, open, proprietary]
        default: auto
        description: auto is open where all the host's GPUs allow it.
      nvidia_driver_graphics:
        type: bool
        default: false
        description: Adds the OpenGL, EGL and Vulkan libraries, without a display server.
      nvidia_driver_fabric_manager:
        type: str
        choices: [auto, always, never]
        default: auto
        description: auto installs it where there are NVLink switches.
      nvidia_driver_persistence:
        type: bool
        default: true
        description: Keeps the GPUs initialised between jobs.
      nvidia_driver_hold:
        type: bool
        default: true
        description: Holds the packages of the driver at their version, also of one that came with the host.
      nvidia_driver_replace:
        type: bool
        default: false
        description: >-
          Removes a driver that is not the chosen one, on hosts without a job, and installs that. The host must then
          reboot. Pass it with -e, for one run.
      nvidia_driver_runfile:
        type: str
        default: ""
        description: >-
          The address of a runfile under NVIDIA's own name, such as Azure's GRID driver, or its path on the control
          machine.
      nvidia_driver_runfile_checksum:
        type: str
        default: ""
        description: The runfile's SHA-256.
      nvidia_driver_archive_mirror:
        type: str
        default: https://developer.download.nvidia.com/compute/nvidia-driver/redist
        description: Where Fabric Manager comes from, for a driver whose source has no package of it.
