---
- name: Start from an empty work folder
  ansible.builtin.file:
    path: "{{ build_store_work }}"
    state: "{{ item }}"
    mode: "0755"
  loop: [absent, directory]

- name: Follow the recipe
  ansible.builtin.include_role:
    name: gpuhpc.cluster.{{ build_store_role }}
    tasks_from: recipe

- name: Pack the result with its checksums
  ansible.builtin.script:
    cmd: pack.sh {{ build_store_work | quote }} {{ build_store_name | quote }}
    # A hardened home runs no programs.
    executable: bash
  changed_when: true

- name: Fetch the result
  ansible.builtin.fetch:
    src: "{{ build_store_work }}/result.tar.gz"
    dest: "{{ _build_store_local }}"
    flat: true

- name: Remove the work folder
  ansible.builtin.file:
    path: "{{ build_store_work }}"
    state: absent
