---
- name: See whether NCCL is whole
  gpuhpc.cluster.nccl_archive:
    source: "{{ _nccl_copy }}"
    checksum: "{{ _nccl_archive.checksum }}"
    dest: "{{ _nccl_home }}"
  check_mode: true
  register: _nccl_look

- name: Copy NCCL's archive  # noqa: no-handler
  ansible.builtin.copy:
    src: "{{ _nccl_archive.address | expanduser | realpath }}"
    dest: "{{ _nccl_copy }}"
    mode: "0644"
  diff: false
  when: _nccl_look is changed
