---
_lmod_site_folder: /opt/modulefiles
_lmod_paths: "{{ lmod_extra_paths | gpuhpc.cluster._as_list + [_lmod_site_folder, common_modulefiles] }}"
_lmod_bash_env: /opt/gpuhpc/module-command
_lmod_applies: "{{ lmod_enabled | bool and not common_is_controller_only | bool }}"
