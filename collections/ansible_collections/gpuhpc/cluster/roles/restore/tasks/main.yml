---
- name: Refuse a check, which could show nothing
  ansible.builtin.fail:
    msg: A restore has no check mode. It refuses by itself to overwrite a cluster or to end a job.
  run_once: true
  when: ansible_check_mode

- name: Ask for the archive
  ansible.builtin.fail:
    msg: restore_file is '{{ restore_file }}', which is no file on the control machine. Pass an archive of playbooks/backup.yml.
  run_once: true
  when: restore_file | expanduser | realpath is not file

- name: Look at every node's jobs, or have consent
  ansible.builtin.fail:
    msg: >-
      {{ _restore_silent | join(', ') }} is not in this run, and may have jobs that the restore would end. Include it,
      or consent with -e restore_end_jobs=true.
  run_once: true
  when: _restore_silent | length > 0 and not restore_end_jobs | bool

- name: Read which jobs the node has started
  ansible.builtin.shell: |
    cat /var/log/slurm/slurmd.log.1 /var/log/slurm/slurmd.log 2> /dev/null |
        sed --quiet --regexp-extended 's/^\[[^]]*\] \[([0-9]+)\.extern\].*/\1/p' | sort --numeric-sort --unique | tail --lines=2000
  register: _restore_started  # noqa: risky-shell-pipe
  changed_when: false
  when: common_is_compute | bool

- name: Restore the controller
  when: common_is_controller
  block:
    - name: Install tar, which a minimal system lacks
      gpuhpc.cluster.packages:
        names: [gzip, tar]

    - name: Copy the archive
      ansible.builtin.copy:
        src: "{{ restore_file | expanduser | realpath }}"
        dest: "{{ _restore_copy }}"
        mode: "0600"
      diff: false

    - name: Unpack the archive
      gpuhpc.cluster.controller_backup:
        restore: "{{ _restore_copy }}"
        jobs_on_nodes: "{{ _restore_jobs }}"
        started_jobs: "{{ common_batch | map(attribute='_restore_started.stdout_lines', default=[]) | flatten | unique }}"
        end_jobs: "{{ restore_end_jobs }}"
        job_id_margin: "{{ restore_job_id_margin }}"
      register: _restore_result

    - name: Put what is lost in the summary
      gpuhpc.cluster.report:
        hosts: []
        change: "restored: {{ _restore_result.summary | join('; ') }}"
      when: _restore_result.summary | length > 0
  always:
    - name: Remove the copy
      ansible.builtin.file:
        path: "{{ _restore_copy }}"
        state: absent
