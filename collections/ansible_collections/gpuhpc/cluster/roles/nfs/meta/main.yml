---
galaxy_info:
  author: The gpuhpc developers
  description: Shares /home and /work, and keeps users' caches out of their homes
  license: Apache-2.0
  min_ansible_version: "2.19.4"
dependencies:
  - role: gpuhpc.cluster.common
