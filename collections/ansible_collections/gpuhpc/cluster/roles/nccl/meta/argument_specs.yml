---
argument_specs:
  main:
    short_description: Installs NVIDIA's NCCL, and offers it as the module nccl
    options:
      nccl_enabled:
        type: bool
        default: false
        description: Installs NCCL on GPU nodes and login hosts. PyTorch and most containers bring their own.
      nccl_version:
        type: str
        default: 2.28.9
        description: NCCL's version.
      nccl_cuda:
        type: str
        default: "13.0"
        description: The CUDA release that NVIDIA built it with, as in the archive's name. 13.0 needs driver 580.
      nccl_source:
        type: str
        default: ""
        description: The archive's address, or its path on the control machine. By default it comes from NVIDIA.
      nccl_checksum:
        type: str
        default: ""
        description: The archive's SHA-256. That of the default version is built in.
