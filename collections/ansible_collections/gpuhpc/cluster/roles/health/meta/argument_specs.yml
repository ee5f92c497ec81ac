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
      health_slowdown_seconds:
        type: int
        default: 300
        description: How long heat or the power brake must slow a GPU down to be a fault.
      health_mounts:
        type: list
        elements: str
        default: []
        description: The mount points of your own shared file systems. Those of `nfs_shares` are always checked.
      health_skipped_checks:
        type: list
        elements: str
        default: []
        description: The checks that drain nothing, by their names in docs/reference/health.md.
      health_requeue:
        type: bool
        default: false
        description: Requeues a batch job whose GPU has failed, up to three times. The controller must have it too.
      health_repair:
        type: bool
        default: false
        description: Your consent that an idle node with a fault resets its GPUs or reboots.
      health_repair_percent:
        type: int
        default: 10
        description: The share of the GPU nodes that may be under repair at once. One always may.
      health_webhook:
        type: str
        default: ""
        description: The address that the controller posts each drain, repair, return and retirement to. Keep it in a vault.
      health_webhook_format:
        type: str
        default: json
        choices: [json, slack]
        description: Whether the webhook gets each event's fields, or a line of text as Slack takes it.
      health_mail_to:
        type: str
        default: ""
        description: The mail addresses that get the same events, with commas between.
      health_mail_server:
        type: str
        default: localhost
        description: The mail relay, as a host or `host:port`. It must take the controller's mail without a login.
