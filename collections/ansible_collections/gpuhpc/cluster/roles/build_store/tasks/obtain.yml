---
- name: Ask for the build
  ansible.builtin.set_fact:
    _build_store_request:
      build: "{{ build_store_name }}"
      host: "{{ inventory_hostname }}"
      is_compute: "{{ common_is_compute | bool }}"

- name: Choose one host per build, if possible not a compute node
  ansible.builtin.set_fact:
    _build_store_builders: >-
      {{ common_batch | selectattr('_build_store_request', 'defined') | map(attribute='_build_store_request')
         | gpuhpc.cluster._builders }}
  run_once: true

- name: Look for the build on the controller
  ansible.builtin.stat:
    path: "{{ _build_store_stored }}"
    get_checksum: false
  delegate_to: "{{ common_controller }}"
  register: _build_store_on_controller
  when: _build_store_is_builder

- name: Fetch the build from the controller
  ansible.builtin.fetch:
    src: "{{ _build_store_stored }}"
    dest: "{{ _build_store_local }}"
    flat: true
  delegate_to: "{{ common_controller }}"
  when: _build_store_is_builder and _build_store_on_controller.stat.exists

- name: Install tar, which a minimal system lacks
  gpuhpc.cluster.packages:
    names: [gzip, tar]

- name: Build {{ build_store_name }}
  ansible.builtin.include_tasks: build.yml
  when: _build_store_is_builder and _build_store_local is not file

- name: Stop where the build failed on another host
  ansible.builtin.fail:
    msg: "{{ inventory_hostname }} needs {{ build_store_name }}, which failed on {{ _build_store_builders[build_store_name] }}."
  when: _build_store_local is not file

- name: Make the build's folder
  ansible.builtin.file:
    path: "{{ build_store_dest }}"
    state: directory
    mode: "0755"

- name: Look for another build in that folder
  ansible.builtin.find:
    paths: "{{ build_store_dest }}/.gpuhpc"
    patterns: "*.sha256"
    excludes: "{{ build_store_name }}.sha256"
  register: _build_store_others
  when: build_store_serves_jobs | default(false) and build_store_installed.rc != 125

- name: Keep jobs away from the old build
  ansible.builtin.include_tasks: reserve.yml
  when: _build_store_replaces

- name: Install the build
  when: build_store_waiting | default('') != build_store_name
  block:
    - name: Unpack the build
      ansible.builtin.unarchive:
        src: "{{ _build_store_local }}"
        dest: "{{ build_store_dest }}"

    - name: Check the unpacked build
      ansible.builtin.command:
        argv: "{{ _build_store_verify }}"
        chdir: "{{ build_store_dest }}"
      changed_when: false

    - name: Forget the build that it replaces
      ansible.builtin.file:
        path: "{{ item }}"
        state: absent
      loop: "{{ _build_store_others.files | default([]) | map(attribute='path') }}"
  rescue:
    - name: Report a damaged build
      ansible.builtin.fail:
        msg: >-
          {{ inventory_hostname }} cannot unpack {{ build_store_name }} intact:
          {{ ansible_failed_result.stdout | default('', true) }} {{ ansible_failed_result.stderr | default('', true) }}
          {{ ansible_failed_result.msg | default('') }}
          If the archive itself is damaged, delete {{ _build_store_stored }} on {{ common_controller }} and any copy in
          build_store_cache, and run again.

- name: Let jobs in again
  ansible.builtin.include_tasks: release.yml
  when: _build_store_replaces

- name: Keep the build on the controller
  ansible.builtin.copy:
    src: "{{ _build_store_local }}"
    dest: "{{ _build_store_stored | dirname }}/"
    mode: "0644"
    directory_mode: "0755"
  delegate_to: "{{ common_controller }}"
  diff: false
  when: _build_store_is_builder and not _build_store_on_controller.stat.exists
