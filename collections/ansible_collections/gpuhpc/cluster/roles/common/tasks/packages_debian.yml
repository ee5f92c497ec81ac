---
- name: Install with apt
  ansible.builtin.apt:
    name: >-
      {{ _common_missing | product([common_packages_version]) | map('join', '=')
         if common_packages_version is defined else _common_missing }}
    update_cache: true
    install_recommends: false
    allow_downgrade: "{{ common_packages_version is defined }}"
    lock_timeout: "{{ common_wait_seconds }}"
    # Daemons start and restart when their role says so.
    policy_rc_d: 101
  environment: "{{ _common_proxy_environment | combine({'NEEDRESTART_SUSPEND': '1'}) }}"
