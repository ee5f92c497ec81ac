---
- name: Download the package
  ansible.builtin.get_url:
    url: "{{ apptainer_deb }}"
    checksum: "sha256:{{ apptainer_checksum | gpuhpc.cluster._bare_checksum }}"
    dest: "{{ _apptainer_file }}"
    mode: "0644"
    timeout: 60
  environment: "{{ common_proxy_environment }}"
  when: "'://' in apptainer_deb"

- name: Copy the package
  ansible.builtin.copy:
    src: "{{ apptainer_deb | expanduser | realpath }}"
    dest: "{{ _apptainer_file }}"
    mode: "0644"
  diff: false
  when: "'://' not in apptainer_deb"

- name: Install the package
  ansible.builtin.apt:
    deb: "{{ _apptainer_file }}"
    update_cache: "{{ 'apptainer' not in common_host.packages }}"
    lock_timeout: "{{ common_wait_seconds }}"
  environment: "{{ common_proxy_environment | combine({'NEEDRESTART_SUSPEND': '1'}) }}"
  register: _apptainer_installed
  when: not common_is_check

- name: Note the new Apptainer
  gpuhpc.cluster.report:
    change: Apptainer installed
  when: _apptainer_installed is changed or 'apptainer' not in common_host.packages
