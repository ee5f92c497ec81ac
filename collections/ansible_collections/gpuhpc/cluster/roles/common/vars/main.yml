---
_common_host: "{{ ansible_facts['gpuhpc'] }}"
_common_os: "{{ ansible_facts['gpuhpc'].os }}"
_common_is_controller: "{{ inventory_hostname == common_controller }}"
# What the cluster was built with outranks our defaults, which may move.
_common_kept: "{{ hostvars[common_controller].ansible_facts.gpuhpc.kept_settings | default({}) }}"
# Nothing but the command line sets ansible_check_mode.
_common_is_check: "{{ ansible_check_mode or _common_playbook | default('') == 'playbooks/status.yml' }}"
_common_proxy_environment: >-
  {{ {'http_proxy': common_proxy, 'https_proxy': common_proxy, 'no_proxy': common_no_proxy} if common_proxy else {} }}
# CodeReady Builder holds EL's -devel packages, under a name that differs by vendor.
_common_crb: "{{ _common_host.code_ready_repository or 'crb' }}"
# The top of the range that Linux hands out by itself, because UCX refuses ports outside it.
_common_mpi_ports: [60000, 60999]
_common_is_image: "{{ _image_is_being_made | default(false) }}"
_common_modulefiles: /opt/gpuhpc/modulefiles
# In site.yml, every role sees the lmod role's defaults. A role that runs alone sets up login shells itself.
_common_uses_modules: "{{ lmod_enabled | default(false) | bool }}"
_common_continuation: >-
  ansible-playbook {{ ansible_inventory_sources | map('quote') | map('regex_replace', '^', '-i ') | join(' ') }}
  {{ 'playbooks/image.yml' if _common_is_image else _common_playbook | default('site.yml') }}

# Daemons start and restart when their role says so. A policy-rc.d would do that too, but outlive a crash.
_common_no_restarts: {NEEDRESTART_SUSPEND: "1", SYSTEMD_OFFLINE: "1"}
