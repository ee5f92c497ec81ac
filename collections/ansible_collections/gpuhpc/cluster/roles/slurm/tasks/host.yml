---
- name: Add the slurm account
  ansible.builtin.import_tasks: ../../common/tasks/slurm_account.yml

- name: Install logrotate, and on the controller what packs backups
  ansible.builtin.import_tasks: ../../common/tasks/packages.yml
  vars:
    common_packages: "{{ ['logrotate'] + (['gzip', 'tar'] if _common_is_controller else []) }}"

- name: Install the program behind the hooks, /etc/hosts and the firewall
  ansible.builtin.import_tasks: ../../common/tasks/node_program.yml
  when: common_is_compute | bool or slurm_manage_hosts_file | bool or _slurm_admits_jobs

- name: Install the host's files
  gpuhpc.cluster.managed_file:
    src: "{{ item.src }}"
    dest: "{{ item.dest }}"
    mode: "{{ item.mode | default('0644') }}"
  loop: "{{ _slurm_files | selectattr('wanted') }}"
  loop_control:
    label: "{{ item.dest }}"

# One call, where the file module would take one for each. Only its debug log tells what it did.
- name: Make Slurm's folders and links
  ansible.builtin.command: systemd-tmpfiles --create gpuhpc-slurm.conf
  environment:
    SYSTEMD_LOG_LEVEL: debug
    SYSTEMD_LOG_TARGET: console
  register: _slurm_tmpfiles
  changed_when: _slurm_tmpfiles.stderr is search('^(Created|Changing) ', ignorecase=true, multiline=true)

# A restart could end a desktop session, and older releases of systemd have no reload for logind.
- name: Have logind read its settings, if it still removes shared memory
  ansible.builtin.shell: |
    state=$(busctl get-property org.freedesktop.login1 /org/freedesktop/login1 org.freedesktop.login1.Manager RemoveIPC)
    if [ "$state" = "b true" ]; then
        systemctl kill --signal=HUP systemd-logind && echo signalled
    fi
  register: _slurm_logind
  changed_when: _slurm_logind.stdout == 'signalled'
  when: common_is_compute | bool
