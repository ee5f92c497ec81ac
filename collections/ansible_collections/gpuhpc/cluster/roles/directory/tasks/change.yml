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

- name: Install SSSD, and the timer that undoes a bad change
  gpuhpc.cluster.converge:
    parts: [daemon_package, timers]

- name: Keep the logins as they are, and start that timer
  gpuhpc.cluster.directory_logins:
    step: begin

- name: Have NSS, PAM and sshd ask the directory
  gpuhpc.cluster.converge:
    parts: [settings, daemon, logins]

- name: End the open connection
  ansible.builtin.meta: reset_connection

- name: Log in afresh, and keep the change
  gpuhpc.cluster.directory_logins:
    step: keep
  ignore_unreachable: true
  register: _directory_kept

- name: Say that a change which locks the admin out is undone
  ansible.builtin.fail:
    msg: >-
      {{ inventory_hostname }} no longer lets Ansible's user in, so it undoes the change within {{ directory_undo_seconds }} s.
      If that user is the directory's, add one of its groups to access_admin_groups.
  when: _directory_kept is unreachable
