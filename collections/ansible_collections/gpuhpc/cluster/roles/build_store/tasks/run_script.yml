---
# For recipes: runs build.sh in the work folder, with build_store_environment. It writes its stage to `progress`.
# In the background, so that it outlasts a dropped connection. A hardened /tmp runs no programs.
- name: Start the build; the log is {{ build_store_work ~ '/build.log' }}
  ansible.builtin.shell:
    cmd: bash -euo pipefail build.sh > build.log 2>&1 || { tail --lines=30 build.log >&2; exit 1; }
    chdir: "{{ build_store_work }}"
  environment: "{{ common_proxy_environment | combine({'TMPDIR': build_store_work}, build_store_environment) }}"
  async: "{{ build_store_timeout_seconds | int }}"
  poll: 0
  changed_when: true
  register: _build_store_job

- name: Compile, which takes minutes
  gpuhpc.cluster.await_build:
    jid: "{{ _build_store_job.ansible_job_id }}"
    title: "{{ build_store_name }}"
    progress_file: "{{ build_store_work }}/progress"
    timeout_seconds: "{{ build_store_timeout_seconds }}"
