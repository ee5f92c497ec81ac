---
galaxy_info:
  author: The gpuhpc developers
  description: Finds slow nodes by tests between pairs
  license: Apache-2.0
  min_ansible_version: "2.19.4"
