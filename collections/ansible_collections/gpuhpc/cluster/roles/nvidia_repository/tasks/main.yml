---
- name: Add NVIDIA's repository
  gpuhpc.cluster.converge:
  environment: "{{ common_proxy_environment }}"
