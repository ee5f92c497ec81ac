---
- name: Skip the role without a directory, and where the site has its own SSSD
  ansible.builtin.meta: end_role
  when: not _directory_applies

- name: Install the LDAP client
  gpuhpc.cluster.converge:
    parts: [client]

- name: See whether the logins would change
  gpuhpc.cluster.converge:
    parts: [settings, logins]
    tell: "{{ common_is_check }}"
  check_mode: true
  register: _directory_look

- name: Change the logins  # noqa: no-handler
  ansible.builtin.include_tasks: change.yml
  when: _directory_look is changed and not common_is_check

- name: Run SSSD and its timers
  gpuhpc.cluster.converge:
    parts: [daemon_package, timers, daemon]
  when: not (_directory_look is changed and common_is_check)
