---
- name: Add EPEL, which has Apptainer
  gpuhpc.cluster.converge:
    parts: [epel]

- name: Install Apptainer, or say where it comes from
  block:
    - name: Install Apptainer
      gpuhpc.cluster.converge:
        parts: [package]
  rescue:
    - name: Say where Apptainer comes from
      ansible.builtin.fail:
        msg: >-
          {{ inventory_hostname }} cannot install Apptainer from its repositories. Debian and Ubuntu have no package:
          set apptainer_deb and apptainer_checksum to the makers' own, or add a repository that has it.
