---
argument_specs:
  main:
    short_description: Finds out how the nodes are cabled, and what GPUDirect RDMA lacks
    options:
      fabric_enabled:
        type: bool
        default: true
        description: Set to false to install no InfiniBand tools, and to ask the switches nothing.
