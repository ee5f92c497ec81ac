---
galaxy_info:
  author: The gpuhpc developers
  description: Has the controller back itself up every day
  license: Apache-2.0
  min_ansible_version: "2.19.4"
dependencies:
  - role: gpuhpc.cluster.common
