---
galaxy_info:
  author: The gpuhpc developers
  description: Proves a cluster with real jobs
  license: Apache-2.0
  min_ansible_version: "2.19.4"
