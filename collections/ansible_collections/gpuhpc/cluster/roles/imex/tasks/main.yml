---
- name: Run IMEX on the nodes of an NVLink domain
  gpuhpc.cluster.converge:
  when: _imex_applies or _imex_is_left
