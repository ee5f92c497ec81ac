---
- name: Finish the interrupted installation
  gpuhpc.cluster.dpkg_recovery:
  environment: "{{ _common_proxy_environment | combine(_common_no_restarts) }}"
  register: _common_dpkg_finished
