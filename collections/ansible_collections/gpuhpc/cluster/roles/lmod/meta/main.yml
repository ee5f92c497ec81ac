---
galaxy_info:
  author: The gpuhpc developers
  description: Offers CUDA, MPICH and the site's software as modules
  license: Apache-2.0
  min_ansible_version: "2.19.4"
dependencies:
  - role: gpuhpc.cluster.common
