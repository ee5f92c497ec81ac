---
- name: Run IMEX on the nodes of an NVLink domain
  gpuhpc.cluster.converge:
  register: _imex_converged
  when: _imex_applies

- name: Tell IMEX of no more peers, on a node that has left its domain
  gpuhpc.cluster.converge:
    parts: [daemon]
    remove: true
  when: _imex_is_left

- name: See its package, which may be the driver's only one
  ansible.builtin.include_role:
    name: gpuhpc.cluster.common
    tasks_from: inspect
    rolespec_validate: false
  when: _imex_converged is changed

- name: Lock its package along with the driver's
  ansible.builtin.include_role:
    name: gpuhpc.cluster.nvidia_driver
    tasks_from: lock
    rolespec_validate: false
    apply: {tags: [always]}
  when: _imex_applies
