---
- name: Skip the role when switched off
  ansible.builtin.meta: end_role
  when: not munge_enabled | bool

- name: Install munge
  gpuhpc.cluster.converge:
    parts: [package]

- name: End a check before munge is installed
  ansible.builtin.meta: end_role
  when: common_is_check and 'munge' not in common_host.packages

# Debian's package has made one already. EL 9's has no mungekey.
- name: Generate the key once, on the controller
  ansible.builtin.shell:  # noqa: command-instead-of-shell
    cmd: "{{ _munge_generate }}"
    creates: "{{ _munge_key_file }}"
  when: common_is_controller and not munge_key

- name: Replace the key of a running cluster
  ansible.builtin.include_tasks: rotate.yml
  when: _munge_rotates

- name: End the role after that
  ansible.builtin.meta: end_role
  when: _munge_rotates

- name: Give every host the key
  ansible.builtin.import_tasks: distribute.yml
