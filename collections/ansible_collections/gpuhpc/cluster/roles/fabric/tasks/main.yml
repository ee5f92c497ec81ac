---
- name: Skip the role when switched off, and on hosts that run no jobs over RDMA
  ansible.builtin.meta: end_role
  when: not _fabric_applies

- name: Install the InfiniBand tools, and look at the ports
  gpuhpc.cluster.converge:
  register: _fabric_ports

- name: Map the fabric
  ansible.builtin.import_tasks: map.yml
