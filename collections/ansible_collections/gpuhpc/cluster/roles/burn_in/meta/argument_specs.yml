---
argument_specs:
  main:
    short_description: Loads the GPUs of idle nodes, and takes out those that are slow, hot or wrong
    options:
      burn_in_seconds:
        type: int
        default: 3600
        description: How long `playbooks/burn_in.yml` loads the GPUs. It goes on until it has read all their memory once.
      burn_in_percent:
        type: int
        default: 90
        description: The share of its peers' median speed that a GPU must reach.
      burn_in_degrees:
        type: int
        default: 15
        description: By how many degrees Celsius a GPU may be hotter than its peers' median.
      burn_in_matrix_size:
        type: int
        default: 8192
        description: The rows of each matrix, as a multiple of 16 up to 16384.
