---
- name: Prove the address, the CA and the password
  gpuhpc.cluster.directory_proof:
    uris: "{{ _directory_uris }}"
    base: "{{ directory_base }}"
    ca: "{{ _directory_ca }}"
    bind_dn: "{{ directory_bind_dn }}"
    password: "{{ directory_password }}"
    groups: "{{ _directory_groups }}"
  any_errors_fatal: true

- name: Install the timer that undoes a bad change
  gpuhpc.cluster.converge:
    parts: [timers]

# Before the packages, whose own scripts change PAM.
- name: Keep the logins as they are, and start that timer
  gpuhpc.cluster.directory_logins:
    step: begin

- name: Change the logins under that timer
  block:
    - name: Install SSSD
      gpuhpc.cluster.converge:
        parts: [daemon_package]

    - name: Start the timer anew
      gpuhpc.cluster.directory_logins:
        step: begin

    - name: Write SSSD's settings
      gpuhpc.cluster.converge:
        parts: [settings]

    - name: Restart SSSD
      ansible.builtin.systemd_service:
        name: sssd
        state: restarted
        daemon_reload: true

    - name: Have NSS, PAM and sshd ask the directory
      gpuhpc.cluster.converge:
        parts: [daemon, logins]

    - name: End the open connection
      ansible.builtin.meta: reset_connection

    - name: Log in afresh, and keep the change
      gpuhpc.cluster.directory_logins:
        step: keep
      ignore_unreachable: true
      register: _directory_kept

    - name: Fail if the admin is locked out
      ansible.builtin.fail:
        msg: Ansible's user can no longer log in.
      when: _directory_kept is unreachable
  rescue:
    - name: Say that the change is undone
      ansible.builtin.fail:
        msg: >-
          The change of the logins has failed, so {{ inventory_hostname }} undoes it within {{ directory_undo_seconds }} s.
          If Ansible's user is the directory's, add one of its groups to access_admin_groups. The error was:
          {{ ansible_failed_result.msg | default('') }}
