---
galaxy_info:
  author: The gpuhpc developers
  description: Loads the GPUs of idle nodes, and takes out those that are slow, hot or wrong
  license: Apache-2.0
  min_ansible_version: "2.19.4"
dependencies:
  - role: gpuhpc.cluster.common
