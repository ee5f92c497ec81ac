---
galaxy_info:
  author: The gpuhpc developers
  description: Records jobs in MariaDB through slurmdbd, and keeps accounts, shares and GPU quotas
  license: Apache-2.0
  min_ansible_version: "2.19.4"
dependencies:
  - role: gpuhpc.cluster.common
