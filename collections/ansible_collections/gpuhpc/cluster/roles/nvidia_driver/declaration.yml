---
title: NVIDIA driver
when: _nvidia_driver_plan.action != 'none'
uninstall: keep
downloads:
  - when: nvidia_driver_enabled | bool
    name: "{{ nvidia_driver_runfile | gpuhpc.cluster._runfile_in_bundle }}"
    address: "{{ nvidia_driver_runfile }}"
    checksum: "{{ nvidia_driver_runfile_checksum }}"
    checksum_variable: nvidia_driver_runfile_checksum
survey:
  values:
    _nvidia_driver_plan: "{{ _nvidia_driver_plan }}"
    _nvidia_driver_is_ours: "{{ _nvidia_driver_is_ours }}"
parts:
  running:
    pending: _nvidia_driver_plan.action == 'replace' or common_host.driver.error is not none

  # The driver that we install.
  kernel:
    when: _nvidia_driver_is_ours
    files: [{src: gpuhpc-nouveau.conf, dest: /etc/modprobe.d/}]
    pending: common_host.nouveau_holds_gpu or common_host.kernel.headers == 'gone' or _nvidia_driver_lacks_runfile
  # Written first, so that an install that was cut short is not taken for someone else's driver.
  receipt:
    when: _nvidia_driver_is_ours
    files: [{src: driver.json, dest: /var/lib/gpuhpc/}]
  epel:
    when: _nvidia_driver_is_ours
    packages: "{{ common_epel }}"
  components:
    when: _nvidia_driver_is_ours and common_os.family == 'Debian' and _nvidia_driver_components | length > 0
    module: apt_components
    args: {codename: "{{ common_os.codename }}", components: "{{ _nvidia_driver_components }}"}
    says: "{{ _nvidia_driver_components | join(', ') }} added to apt's sources"
  repository:
    when: _nvidia_driver_source == 'nvidia'
    role: nvidia_repository
    vars: {nvidia_repository_branch: "{{ _nvidia_driver_choice.branch }}"}
  # One source, where both have packages of the same name.
  origin:
    when: _nvidia_driver_source in ['nvidia', 'distribution'] and common_os.family == 'Debian'
    files: [{src: 00-gpuhpc-driver-origin, dest: /etc/apt/preferences.d/}]
  branch:
    when: _nvidia_driver_source == 'nvidia' and common_os.family == 'Debian'
    packages: ["nvidia-driver-pinning-{{ _nvidia_driver_choice.branch }}"]
  tools:
    when: _nvidia_driver_is_ours
    packages: "{{ common_host.kernel.header_packages + _nvidia_driver_plan.helper_packages }}"
    repositories: ["{{ common_crb }}"]
  driver:
    when: _nvidia_driver_source in ['nvidia', 'distribution']
    packages: "{{ _nvidia_driver_plan.packages }}"
    # What is missing of an installed driver must match the rest.
    version: "{{ _nvidia_driver_installed_version ~ '-*' if _nvidia_driver_installed_version else '' }}"
    relatives: "{{ _nvidia_driver_relatives }}"
    repositories: ["{{ common_crb }}"]
    says: "{{ _nvidia_driver_plan.explanation.partition(',')[0] }} installed"
  kernel_modules:
    when: _nvidia_driver_is_ours
    module: nvidia_dkms
    args: {kernel: "{{ common_host.kernel.release }}"}
    register: _nvidia_driver_modules
    says: the driver's modules built for kernel {{ common_host.kernel.release }}
  # The graphics libraries and Fabric Manager, at the driver's exact version.
  matching:
    when: _nvidia_driver_is_ours
    packages: "{{ _nvidia_driver_plan.matching_packages }}"
    version: "{{ _nvidia_driver_modules.version | default(common_host.driver.version) }}-*"
    relatives: "{{ _nvidia_driver_relatives }}"

  # Also of a driver that came with the host: an unattended upgrade under the loaded module would stop every GPU job.
  lock_plugin:
    when: _nvidia_driver_locks and common_os.family == 'RedHat'
    packages: [python3-dnf-plugin-versionlock]
  version_lock:
    when: _nvidia_driver_locks and (common_os.family == 'Debian' or not common_is_check or 'python3-dnf-plugin-versionlock' in common_host.packages)
    module: nvidia_holds
    args: {family: "{{ common_os.family }}", held: "{{ nvidia_driver_hold }}"}
    says: the driver's packages {{ 'locked at their version' if nvidia_driver_hold | bool else 'unlocked' }}

  grace_memory:
    when: _nvidia_driver_plan.onlines_memory
    files: [{src: gpuhpc-gpu-memory.conf, dest: /etc/tmpfiles.d/}]
    check: grep --quiet online_movable /sys/devices/system/memory/auto_online_blocks
  # It stands in for nvidia-smi.
  program:
    when: not common_host.has_nvidia_smi
    node_program: true
  device_files:
    files: [{src: gpuhpc-nvidia.service.j2, dest: /etc/systemd/system/gpuhpc-nvidia.service}]
    units: [{name: gpuhpc-nvidia, files: [/etc/systemd/system/gpuhpc-nvidia.service]}]
    uninstall: remove

  fabric_manager_archive:
    when: _nvidia_driver_plan.fabric_manager == 'archive'
    packages: [tar, "{{ 'xz-utils' if common_os.family == 'Debian' else 'xz' }}"]
    module: nvidia_archives
    args:
      version: "{{ common_host.driver.version }}"
      components: fabricmanager
      dest: "{{ _nvidia_driver_fabric_manager_home }}"
      mirror: "{{ nvidia_driver_archive_mirror }}"
      bundle: "{{ common_bundle or omit }}"
    says: Fabric Manager {{ common_host.driver.version }} installed
  fabric_manager:
    when: _nvidia_driver_plan.fabric_manager | length > 0
    files:
      - src: nvidia-fabricmanager.service.j2
        dest: /etc/systemd/system/nvidia-fabricmanager.service
        when: _nvidia_driver_plan.fabric_manager == 'archive'
      - {src: gpuhpc-fabricmanager.conf, dest: /etc/systemd/system/slurmd.service.d/, uninstall: remove}
      - {src: fabricmanager/gpuhpc.conf, dest: /etc/systemd/system/nvidia-fabricmanager.service.d/, uninstall: remove}
    # The archive's unit would be in the package's way.
    absent: "{{ ['/etc/systemd/system/nvidia-fabricmanager.service'] if _nvidia_driver_plan.fabric_manager == 'packages' else [] }}"
    # No file counts, because a restart breaks the NVLink traffic of running jobs.
    units: [{name: nvidia-fabricmanager}]
