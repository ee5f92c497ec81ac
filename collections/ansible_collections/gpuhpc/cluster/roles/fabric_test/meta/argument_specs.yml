---
argument_specs:
  main:
    short_description: Runs an all-reduce between pairs of idle nodes, and names the slow ones
    options:
      fabric_test_percent:
        type: int
        default: 70
        description: How much of its peers' rate a node must reach.
