---
galaxy_info:
  author: The gpuhpc developers
  description: Drains a node that has a fault, and resumes it once the fault is gone
  license: Apache-2.0
  min_ansible_version: "2.19.4"
dependencies:
  - role: gpuhpc.cluster.common
