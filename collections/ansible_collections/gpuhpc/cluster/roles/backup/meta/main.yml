---
galaxy_info:
  author: The gpuhpc developers
  description: Backs up the controller
  license: Apache-2.0
  min_ansible_version: "2.19.4"
