---
galaxy_info:
  author: The gpuhpc developers
  description: Takes nodes out of service by hand, and later validates and resumes them
  license: Apache-2.0
  min_ansible_version: "2.19.4"
