---
galaxy_info:
  author: The gpuhpc developers
  description: Gathers every download for an air-gapped site
  license: Apache-2.0
  min_ansible_version: "2.19.4"
