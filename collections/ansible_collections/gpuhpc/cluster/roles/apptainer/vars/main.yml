---
_apptainer_uses_deb: "{{ apptainer_deb | length > 0 and common_os.family == 'Debian' }}"
_apptainer_file: /var/cache/gpuhpc-apptainer.deb
_apptainer_applies: "{{ apptainer_enabled | bool and not common_is_controller_only | bool }}"
