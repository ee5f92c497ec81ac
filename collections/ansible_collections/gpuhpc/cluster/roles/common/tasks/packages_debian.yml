---
- name: Install with apt, perhaps under a pin
  vars:
    _common_pin: /etc/apt/preferences.d/00-gpuhpc-installing
    _common_needs_pin: "{{ common_packages_version is defined and common_packages_relatives is defined }}"
  block:
    # The first pin that fits wins, even over the version that the apt module is given.
    - name: Pin the packages and their relatives to that version
      ansible.builtin.copy:
        content: |
          Package: {{ common_packages_relatives }}
          Pin: version {{ common_packages_version }}
          Pin-Priority: 1001
        dest: "{{ _common_pin }}"
        mode: "0644"
      when: _common_needs_pin

    - name: Install with apt
      ansible.builtin.apt:
        name: >-
          {{ _common_missing | product([common_packages_version]) | map('join', '=')
             if common_packages_version is defined else _common_missing }}
        update_cache: true
        install_recommends: false
        allow_downgrade: "{{ common_packages_version is defined }}"
        lock_timeout: "{{ common_wait_seconds }}"
      environment: "{{ _common_proxy_environment | combine(_common_no_restarts) }}"
  always:
    - name: Remove the pin
      ansible.builtin.file:
        path: "{{ _common_pin }}"
        state: absent
      when: _common_needs_pin
