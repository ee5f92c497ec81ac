---
galaxy_info:
  author: The gpuhpc developers
  description: Builds once and keeps the result
  license: Apache-2.0
  min_ansible_version: "2.19.4"
