---
# For recipes: puts build_store_source, an address or a file on the control machine, in the work folder as `source`.
- name: Download the source
  ansible.builtin.get_url:
    url: "{{ build_store_source }}"
    dest: "{{ build_store_work }}/source"
    mode: "0644"
    timeout: 60
  environment: "{{ common_proxy_environment }}"
  register: _build_store_download
  retries: 2
  when: "'://' in build_store_source"

- name: Copy the source
  ansible.builtin.copy:
    src: "{{ build_store_source | expanduser | realpath }}"
    dest: "{{ build_store_work }}/source"
    mode: "0644"
  diff: false
  when: "'://' not in build_store_source"

- name: Hash the source
  ansible.builtin.stat:
    path: "{{ build_store_work }}/source"
    checksum_algorithm: sha256
  register: _build_store_source

- name: Refuse a source with another checksum
  ansible.builtin.fail:
    msg: >-
      {{ inventory_hostname }}: {{ build_store_source }} has SHA-256 {{ _build_store_source.stat.checksum }}, not
      {{ build_store_checksum }}. Use the makers' own tarball, or correct {{ build_store_checksum_variable }}.
  when: _build_store_source.stat.checksum != build_store_checksum
