---
# Ansible runs inside this host, so the overlay plays no part.
rented:
  gpus: [a100-sxm4-40gb]
