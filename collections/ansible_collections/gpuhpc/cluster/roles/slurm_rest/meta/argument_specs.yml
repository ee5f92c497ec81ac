---
argument_specs:
  main:
    short_description: Runs slurmrestd on the controllers, for users with a token
    options:
      slurm_rest_enabled:
        type: bool
        default: false
        description: Runs slurmrestd on loopback, and lets users get tokens with `scontrol token`.
      slurm_rest_port:
        type: int
        default: 6820
        description: Its port on loopback.
      slurm_rest_token_seconds:
        type: int
        default: 86400
        description: The longest life of a user's token.
      slurm_rest_certificate:
        type: str
        default: ""
        description: >-
          A certificate in PEM, with its chain, or its path on the control machine. With one, the API is also served over TLS
          on the controller's address in the cluster.
      slurm_rest_key:
        type: str
        default: ""
        description: That certificate's private key, likewise. Keep it in a vault.
      slurm_rest_tls_port:
        type: int
        default: 6822
        description: The port for TLS.
