---
argument_specs:
  main:
    short_description: Mounts the ephemeral disk
    options:
      ephemeral_disk_enabled:
        type: bool
        default: true
        description: Set to false to leave this role's work to the site.
      ephemeral_disk_device:
        type: str
        default: ""
        description: >-
          The file system to mount, as /dev/disk/by-id/..., LABEL=... or UUID=.... By default the one labelled
          ephemeral0, if there is one.
      ephemeral_disk_mount_point:
        type: str
        default: /scratch
        description: Where to mount it. A disk that is already mounted stays where it is.
