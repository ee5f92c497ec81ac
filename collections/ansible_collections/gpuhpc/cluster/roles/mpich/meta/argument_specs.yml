---
argument_specs:
  main:
    short_description: Builds and installs MPICH on compute and login hosts
    options:
      mpich_enabled:
        type: bool
        default: true
        description: Set to false to leave this role's work to the site.
      mpich_version:
        type: str
        default: 5.0.2
        description: The release to build.
      mpich_source:
        type: str
        description: The tarball's address, or a file on the control machine. By default MPICH's download.
      mpich_checksum:
        type: str
        default: ""
        description: The tarball's SHA-256. Built in for 5.0.2 and 4.3.2.
      mpich_prefix:
        type: str
        description: Where it is installed. By default /opt/mpich/VERSION.
      mpich_device:
        type: str
        default: ch4:ofi
        description: The value of configure's --with-device.
      mpich_configure_args:
        type: str
        default: ""
        description: Further arguments for configure, quoted as in a shell. They override ours.
