---
- name: Skip the role when switched off, and on hosts that neither have a GPU nor take logins
  ansible.builtin.meta: end_role
  when: not _nccl_applies

- name: Send the archive from the control machine
  ansible.builtin.include_tasks: send.yml
  when: _nccl_is_local and not common_is_check

- name: Install NCCL, and offer it to users
  gpuhpc.cluster.converge:
  environment: "{{ common_proxy_environment }}"
  register: _nccl_installed

- name: Remove the archive
  ansible.builtin.file:
    path: "{{ _nccl_copy }}"
    state: absent
  when: _nccl_is_local and _nccl_installed is changed
