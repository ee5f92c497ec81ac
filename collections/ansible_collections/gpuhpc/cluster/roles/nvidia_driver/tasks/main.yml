---
- name: Skip the role when switched off, and without a GPU
  ansible.builtin.meta: end_role
  when: _nvidia_driver_plan.action == 'none'

- name: Remove the driver that is there
  ansible.builtin.include_tasks: remove.yml
  when: _nvidia_driver_plan.action == 'replace'

- name: Install the driver, or repair ours
  ansible.builtin.include_tasks: install.yml
  when: _nvidia_driver_plan.action == 'install'

- name: Keep upgrades away from the driver
  ansible.builtin.import_tasks: lock.yml

- name: Let the memory of a Grace GPU come online
  ansible.builtin.include_tasks: memory.yml
  when: _nvidia_driver_plan.onlines_memory

- name: End for an image, and end a check where no driver runs
  ansible.builtin.meta: end_role
  when: common_is_image or (common_is_check and common_host.driver.error is not none)

- name: Load the driver
  ansible.builtin.include_tasks: load.yml
  when: common_host.driver.error is not none or _nvidia_driver_was_removed is defined

- name: Make the device files, now and at each boot, and run Fabric Manager
  gpuhpc.cluster.converge:
    parts: [program, device_files, fabric_manager_archive, fabric_manager]
  environment: "{{ common_proxy_environment }}"
