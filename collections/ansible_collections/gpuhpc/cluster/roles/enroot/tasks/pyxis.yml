---
- name: Get the package of Pyxis
  ansible.builtin.import_tasks: pyxis_package.yml

- name: Try Pyxis in srun, and then name it in the stack of plugins
  gpuhpc.cluster.converge:
    parts: [pyxis]
