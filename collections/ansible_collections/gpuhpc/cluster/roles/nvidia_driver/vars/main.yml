---
_nvidia_driver_settings:
  nvidia_driver_enabled: "{{ nvidia_driver_enabled | bool }}"
  nvidia_driver_source: "{{ nvidia_driver_source }}"
  nvidia_driver_branch: "{{ nvidia_driver_branch }}"
  nvidia_driver_modules: "{{ nvidia_driver_modules }}"
  nvidia_driver_graphics: "{{ nvidia_driver_graphics | bool }}"
  nvidia_driver_fabric_manager: "{{ nvidia_driver_fabric_manager }}"
  nvidia_driver_replace: "{{ nvidia_driver_replace | bool }}"
  nvidia_driver_runfile: "{{ nvidia_driver_runfile }}"
# Follows the facts, which the role reads again after each step that changes them.
_nvidia_driver_plan: "{{ common_host | gpuhpc.cluster._driver_plan(_nvidia_driver_settings, common_is_image) }}"
_nvidia_driver_choice: "{{ _nvidia_driver_plan.choice }}"
_nvidia_driver_components_by_source:
  debian: {nvidia: [contrib], distribution: [contrib, non-free, non-free-firmware]}
  ubuntu: {distribution: [restricted, multiverse]}
_nvidia_driver_components: "{{ _nvidia_driver_components_by_source[common_os.id][_nvidia_driver_choice.source] | default([]) }}"
_nvidia_driver_is_ours: "{{ _nvidia_driver_plan.action == 'install' }}"
_nvidia_driver_source: "{{ _nvidia_driver_choice.source if _nvidia_driver_is_ours else '' }}"
_nvidia_driver_installed_version: "{{ _nvidia_driver_plan.installed_packages.get(_nvidia_driver_plan.packages | first, '') }}"
_nvidia_driver_lacks_runfile: "{{ _nvidia_driver_source == 'runfile' and not common_host.driver_files.has_runfile }}"
_nvidia_driver_locks_kept: "{{ _nvidia_driver_plan.action == 'keep' and nvidia_driver_hold | bool and _nvidia_driver_plan.installed_packages | length > 0 }}"
_nvidia_driver_locks: "{{ _nvidia_driver_source in ['nvidia', 'distribution'] or _nvidia_driver_locks_kept }}"

_nvidia_driver_fabric_manager_home: /opt/nvidia/fabricmanager-{{ common_host.driver.version }}
_nvidia_driver_relatives: "*nvidia* libcuda* libnv*"
_nvidia_driver_wait_message: >-
  {{ inventory_hostname }} may be running jobs, so it cannot {{ _nvidia_driver_disruption }} now.
  playbooks/maintain.yml drains the node and does it.
