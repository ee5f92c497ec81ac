---
- name: Register the cluster, and keep its accounts, members and quotas
  gpuhpc.cluster.converge:
    parts: [accounts]
