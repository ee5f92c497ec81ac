---
- name: Lock the driver's packages at their version
  gpuhpc.cluster.converge:
    parts: [lock_plugin, version_lock]
