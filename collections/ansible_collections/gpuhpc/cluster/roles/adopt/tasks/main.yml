---
- name: End a check after preflight
  ansible.builtin.fail:
    msg: Preflight passed. The rest of an adoption has no check mode.
  run_once: true
  when: ansible_check_mode

- name: Build Slurm while the old one still runs
  ansible.builtin.include_role:
    name: gpuhpc.cluster.slurm_build
    tasks_from: provide
  when: _adopt_replaces_packages

- name: Install what packs the backup
  gpuhpc.cluster.packages:
    names: "{{ ['gzip', 'tar'] if common_is_controller else [] }}"

- name: Stop the old controller, back it up, and keep its state
  gpuhpc.cluster.slurm_adopt:
    wanted: "{{ _adopt_wanted }}"
    backup_folder: "{{ backup_folder | default(omit) }}"
  register: _adopt_state
  when: common_is_controller

- name: Say where the backup is
  ansible.builtin.debug:
    msg: "{{ _adopt_state.backup }}"
  when: _adopt_state.backup | default('') | length > 0

- name: Take the old Slurm off the host
  when: common_host.foreign_slurm is not none
  block:
    - name: Stop the old daemons, and set their files aside
      gpuhpc.cluster.slurm_adopt:
        replaces_packages: "{{ _adopt_replaces_packages }}"

    - name: Remove the old packages with apt
      ansible.builtin.apt:
        name: "{{ _adopt_packages }}"
        state: absent
        lock_timeout: "{{ common_wait_seconds }}"
      when: common_os.family == 'Debian' and _adopt_packages | length > 0

    - name: Remove the old packages with dnf
      ansible.builtin.dnf:
        name: "{{ _adopt_packages }}"
        state: absent
        lock_timeout: "{{ common_wait_seconds }}"
        use_backend: dnf4
      when: common_os.family == 'RedHat' and _adopt_packages | length > 0
