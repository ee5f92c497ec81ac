---
argument_specs:
  main:
    short_description: Builds once and keeps the result
    options:
      build_store_cache:
        type: str
        default: ""
        description: A folder on the control machine that keeps builds beyond the life of one cluster.
      build_store_timeout_seconds:
        type: int
        default: 14400
        description: How long one build may take.
