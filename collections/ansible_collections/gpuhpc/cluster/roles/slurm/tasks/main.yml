---
- name: Skip the role when switched off
  ansible.builtin.meta: end_role
  when: not slurm_enabled | bool

- name: End a check before Slurm is installed
  ansible.builtin.include_tasks: not_installed.yml
  when: common_is_check and not _slurm_is_installed

- name: Stop if the controller has failed
  ansible.builtin.fail:
    msg: "{{ inventory_hostname }} cannot join, because {{ common_controller }} failed above. Fix that and run again."
  when: common_controller in ansible_play_hosts_all and common_controller not in ansible_play_hosts

- name: Add the slurm account
  ansible.builtin.include_role:
    name: gpuhpc.cluster.common
    tasks_from: slurm_account
  when: none in [common_host.slurm_account.uid, common_host.slurm_account.gid]

- name: Install the host's files, folders and time sync
  gpuhpc.cluster.converge:
    parts: [time_sync, tools, program, hooks, logind, folders]

# A restart could end a desktop session, and older releases of systemd have no reload for logind.
- name: Have logind read its settings, if it still removes shared memory
  ansible.builtin.shell: |
    if [ "$({{ _slurm_ask_logind }})" = "b true" ]; then
        systemctl kill --signal=HUP systemd-logind && echo signalled
    fi
  register: _slurm_logind
  changed_when: _slurm_logind.stdout == 'signalled'
  when: common_is_compute | bool

- name: Describe the host
  ansible.builtin.import_tasks: discover.yml
  vars:
    _slurm_applies_changes: true

- name: Tell jobs about their GPUs and their network
  gpuhpc.cluster.converge:
    parts: [job_hooks]

- name: Configure the cluster
  ansible.builtin.import_tasks: cluster.yml

- name: Connect the hosts
  ansible.builtin.import_tasks: network.yml

- name: Join the cluster
  ansible.builtin.import_tasks: join.yml
