---
- name: Stand aside when switched off, and without a GPU
  ansible.builtin.meta: end_role
  when: _nvidia_driver_plan.action == 'none'

- name: Remove the driver that is there
  ansible.builtin.include_tasks: remove.yml
  when: _nvidia_driver_plan.action == 'replace'

- name: Install the driver, or repair ours
  ansible.builtin.include_tasks: install.yml
  when: _nvidia_driver_plan.action == 'install'

# An unattended upgrade under the loaded module would stop every GPU job.
- name: Hold a driver that came with the host
  ansible.builtin.include_tasks: hold_kept.yml
  when: _nvidia_driver_plan.action == 'keep' and nvidia_driver_hold | bool and _nvidia_driver_plan.installed_packages | length > 0

- name: Let the memory of a Grace GPU come online
  ansible.builtin.include_tasks: memory.yml
  when: _nvidia_driver_plan.onlines_memory

- name: End for an image, and end a check where no driver runs
  ansible.builtin.meta: end_role
  when: _common_is_image or (_common_is_check and _common_host.driver.error is not none)

- name: Load the driver
  ansible.builtin.include_tasks: load.yml
  when: _common_host.driver.error is not none or _nvidia_driver_was_removed is defined

- name: Install the program that stands in for nvidia-smi
  ansible.builtin.import_tasks: ../../common/tasks/node_program.yml
  when: not _common_host.has_nvidia_smi

- name: Have each boot make the device files before slurmd starts
  gpuhpc.cluster.managed_file:
    src: gpuhpc-nvidia.service.j2
    dest: /etc/systemd/system/gpuhpc-nvidia.service

- name: Make them now
  gpuhpc.cluster.daemon:
    name: gpuhpc-nvidia
    files: [/etc/systemd/system/gpuhpc-nvidia.service]

- name: Run Fabric Manager
  ansible.builtin.include_tasks: fabric_manager.yml
  when: _nvidia_driver_plan.fabric_manager | length > 0
