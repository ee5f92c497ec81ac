---
argument_specs:
  main:
    short_description: Drains a node that has a fault, and resumes it once the fault is gone
    options:
      health_enabled:
        type: bool
        default: true
        description: Set to false to leave this role's work to the site.
      health_fatal_xids:
        type: list
        elements: int
        default: [46, 48, 62, 64, 74, 79, 95, 110, 119, 120, 136, 140, 143, 144, 145, 146, 147, 148, 149, 150, 154, 155, 156, 158]
        description: >-
          The Xid events that drain a node. None of the default ones comes from a user's program. 144 to 150 and 154
          count only where the kernel's line calls them fatal or asks for a recovery.
      health_timeout_seconds:
        type: int
        default: 30
        description: How long the GPUs may take to answer, up to 45. Slurm ends a check after a minute.
      health_metrics_folder:
        type: str
        default: /var/lib/prometheus/node-exporter
        description: The folder of node_exporter's textfile collector. Empty writes no metrics.
      health_bandwidth_test:
        type: bool
        default: false
        description: Measures GPU-to-GPU bandwidth after the maintenance of a node.
      health_bandwidth_percent:
        type: int
        default: 70
        description: The share of its peers' bandwidth that a node must reach.
