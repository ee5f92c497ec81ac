---
_lmod_site_folder: /opt/modulefiles
_lmod_paths: "{{ lmod_extra_paths | gpuhpc.cluster._as_list + [_lmod_site_folder, _common_modulefiles] }}"
_lmod_bash_env: /opt/gpuhpc/module-command
