---
galaxy_info:
  author: The gpuhpc developers
  description: Leaves a host ready to be saved as an image
  license: Apache-2.0
  min_ansible_version: "2.19.4"
dependencies:
  - role: gpuhpc.cluster.common
