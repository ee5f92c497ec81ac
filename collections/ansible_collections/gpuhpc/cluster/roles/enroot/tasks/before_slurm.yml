---
# With a plugin of another release, neither srun nor slurmd starts.
- name: Take Pyxis out of force, now that no package is given
  gpuhpc.cluster.converge:
    parts: [pyxis]
    remove: true
  when: _enroot_drops_pyxis

- name: Hold Pyxis against the Slurm that this run installs
  when: _enroot_has_pyxis
  any_errors_fatal: true
  block:
    - name: Get the package of Pyxis
      ansible.builtin.import_tasks: pyxis_package.yml

    - name: Read which Slurm Pyxis was built for
      gpuhpc.cluster.pyxis_plugin:
        package: "{{ _enroot_pyxis_files[0].path }}"
        slurm_version: "{{ enroot_slurm_version }}"
        site_stack: "{{ _enroot_site_stack }}"
      changed_when: false
