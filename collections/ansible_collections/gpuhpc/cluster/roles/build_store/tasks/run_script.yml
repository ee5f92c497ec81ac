---
# For recipes: runs the role's files/build.sh in the work folder, with build_store_environment.
- name: Copy the build script
  ansible.builtin.copy:
    src: "{{ _build_store_role_path }}/files/build.sh"
    dest: "{{ _build_store_work }}/build.sh"
    mode: "0644"
  diff: false

# Polling shows progress, and outlasts a dropped connection. A hardened /tmp runs no programs.
- name: Compile, which takes minutes; the log is {{ _build_store_work ~ '/build.log' }}
  ansible.builtin.shell:
    cmd: bash -euo pipefail build.sh > build.log 2>&1 || { tail --lines=30 build.log >&2; exit 1; }
    chdir: "{{ _build_store_work }}"
  environment: "{{ _common_proxy_environment | combine({'TMPDIR': _build_store_work}, build_store_environment) }}"
  async: "{{ build_store_timeout_seconds | int }}"
  poll: 15
  changed_when: true
