---
- name: Keep nouveau off the GPUs
  gpuhpc.cluster.converge:
    parts: [kernel]

- name: Keep nouveau out of the early boot too
  ansible.builtin.shell: |
    if command -v update-initramfs; then update-initramfs -u -k all
    elif command -v dracut; then dracut --force --regenerate-all
    fi
  changed_when: true
  when: common_host.nouveau_holds_gpu

- name: Move to a kernel that has headers
  ansible.builtin.include_tasks: kernel.yml
  when: common_host.kernel.headers == 'gone'

- name: Record the choice of driver, and enable the distribution's repositories
  gpuhpc.cluster.converge:
    parts: [receipt, epel, lock_plugin, components]

- name: Add NVIDIA's repository
  ansible.builtin.include_role:
    name: gpuhpc.cluster.nvidia_repository
  vars:
    nvidia_repository_branch: "{{ _nvidia_driver_choice.branch }}"
  when: _nvidia_driver_source == 'nvidia'

- name: Pin the branch with its module stream
  ansible.builtin.command:
    cmd: >-
      dnf --assumeyes module switch-to
      nvidia-driver:{{ _nvidia_driver_choice.branch }}-{{ 'open' if _nvidia_driver_choice.modules == 'open' else 'dkms' }}
  environment: "{{ common_proxy_environment }}"
  changed_when: true
  when: _nvidia_driver_source == 'nvidia' and common_os.release == 'el9' and _nvidia_driver_plan.installed_packages | length == 0

- name: Pin the driver's source and branch, and install the kernel's headers
  gpuhpc.cluster.converge:
    parts: [origin, branch, tools]

- name: Install the driver, which DKMS compiles in some minutes
  block:
    - name: Install the driver's packages
      gpuhpc.cluster.converge:
        parts: [driver]

    - name: Install the driver's runfile
      ansible.builtin.include_tasks: runfile.yml
      when: _nvidia_driver_lacks_runfile
  rescue:
    - name: Report the compiler's error, if that was the cause
      gpuhpc.cluster.nvidia_dkms:
        kernel: "{{ common_host.kernel.release }}"
        failure: "{{ ansible_failed_result.stderr | default('', true) }} {{ ansible_failed_result.msg | default('') }}"

- name: End a check before the driver is installed
  ansible.builtin.meta: end_role
  when: common_is_check and not common_host.driver.installed

- name: Build the modules for the running kernel, and install what must match the driver
  gpuhpc.cluster.converge:
    parts: [kernel_modules, matching]

- name: Note what is installed, for the roles that follow
  ansible.builtin.include_role:
    name: gpuhpc.cluster.common
    tasks_from: inspect
  when: common_is_image
