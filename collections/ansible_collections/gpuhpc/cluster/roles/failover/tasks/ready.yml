---
- name: Wait until the primary is active, and the backup stands by
  gpuhpc.cluster.converge:
    parts: [readiness]
