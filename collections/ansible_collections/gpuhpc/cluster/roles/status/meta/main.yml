---
galaxy_info:
  author: The gpuhpc developers
  description: Sums up the state of each host, and what the run did to it
  license: Apache-2.0
  min_ansible_version: "2.19.4"
