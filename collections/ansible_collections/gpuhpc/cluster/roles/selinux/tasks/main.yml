---
- name: Label the paths and set SELinux's booleans
  gpuhpc.cluster.converge:
