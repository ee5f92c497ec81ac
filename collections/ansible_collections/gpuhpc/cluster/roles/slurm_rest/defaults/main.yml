---
slurm_rest_enabled: false
slurm_rest_port: 6820
slurm_rest_token_seconds: 86400
slurm_rest_certificate: ""
slurm_rest_key: ""
slurm_rest_tls_port: 6822
