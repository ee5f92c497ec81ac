---
galaxy_info:
  author: The gpuhpc developers
  description: Keeps SSH logins inside users' jobs, or away from GPUs
  license: Apache-2.0
  min_ansible_version: "2.19.4"
dependencies:
  - role: gpuhpc.cluster.common
