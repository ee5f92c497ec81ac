---
galaxy_info:
  author: The gpuhpc developers
  description: Takes hosts out of the cluster, after their jobs
  license: Apache-2.0
  min_ansible_version: "2.19.4"
