---
galaxy_info:
  author: The gpuhpc developers
  description: Makes local users with the same ids and SSH keys on all hosts
  license: Apache-2.0
  min_ansible_version: "2.19.4"
dependencies:
  - role: gpuhpc.cluster.common
