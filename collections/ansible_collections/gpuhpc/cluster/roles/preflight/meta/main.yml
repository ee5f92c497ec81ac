---
galaxy_info:
  author: The gpuhpc developers
  description: Lists every blocker and changes nothing
  license: Apache-2.0
  min_ansible_version: "2.19.4"
