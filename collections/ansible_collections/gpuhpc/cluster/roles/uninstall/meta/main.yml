---
galaxy_info:
  author: The gpuhpc developers
  description: Removes the collection's services and holds, and keeps all data
  license: Apache-2.0
  min_ansible_version: "2.19.4"
dependencies:
  - role: gpuhpc.cluster.common
