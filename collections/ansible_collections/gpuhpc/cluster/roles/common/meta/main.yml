---
galaxy_info:
  author: The gpuhpc developers
  description: What the other roles share
  license: Apache-2.0
  min_ansible_version: "2.19.4"
