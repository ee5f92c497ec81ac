---
galaxy_info:
  author: The gpuhpc developers
  description: Writes the users' guide and the login banner from the cluster's records
  license: Apache-2.0
  min_ansible_version: "2.19.4"
dependencies:
  - role: gpuhpc.cluster.common
