---
_users_declared: "{{ hostvars[common_controller].users_local | default(users_local) | gpuhpc.cluster._users }}"
_users_exist: "{{ _users_declared is truthy or common_controller_facts.has_user_record }}"
_users_directory: "{{ common_host.directory_service or common_controller_facts.directory_service }}"
_users_apply: "{{ users_enabled | bool and _users_exist and _users_directory is falsy }}"
