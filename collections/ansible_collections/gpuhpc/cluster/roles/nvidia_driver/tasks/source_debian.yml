---
- name: Find Debian's own sources
  ansible.builtin.find:
    paths: [/etc/apt, /etc/apt/sources.list.d]
    patterns: [sources.list, debian.sources]
  register: _nvidia_driver_sources

# Editing them keeps the site's mirror and its keys.
- name: Add contrib and non-free to them
  ansible.builtin.replace:
    path: "{{ item }}"
    regexp: '^((?:deb .* {{ _common_os.codename }}(?:-\w+)?|Components:) +main)(?: +(?:contrib|non-free|non-free-firmware))* *$'
    replace: \1 contrib non-free non-free-firmware
  loop: "{{ _nvidia_driver_sources.files | map(attribute='path') }}"
