---
- name: Read the controller's key
  ansible.builtin.slurp:
    src: "{{ _munge_key_file }}"
  delegate_to: "{{ common_controller }}"
  run_once: true
  register: _munge_controllers_key
  no_log: true
  when: not munge_key

# One call, where copy takes two to find a file right.
- name: Look at this host's key
  ansible.builtin.stat:
    path: "{{ _munge_key_file }}"
    checksum_algorithm: sha256
    get_mime: false
    get_attributes: false
  register: _munge_own_key
  no_log: true

- name: Install the key
  ansible.builtin.copy:
    content: "{{ _munge_wanted_key }}"
    dest: "{{ _munge_key_file }}"
    owner: munge
    group: munge
    mode: "0600"
  diff: false
  register: _munge_installed
  no_log: true
  when: >-
    ['checksum', 'pw_name', 'gr_name', 'mode'] | map('extract', _munge_own_key.stat) | map('default', '') | list
    != [_munge_wanted_key | hash('sha256'), 'munge', 'munge', '0600']
  vars:
    _munge_wanted_key: "{{ (munge_key or _munge_controllers_key.content) | b64decode }}"

- name: Note the new key
  gpuhpc.cluster.report:
    change: the munge key installed
  when: _munge_installed is changed

- name: Run munged with that key
  gpuhpc.cluster.converge:
    parts: [daemon]

- name: Make a credential on the controller
  ansible.builtin.command: munge --no-input --restrict-uid=0
  delegate_to: "{{ common_controller }}"
  run_once: true
  register: _munge_credential
  changed_when: false
  no_log: true

- name: Prove that this host accepts the controller's credential
  gpuhpc.cluster.converge:
    parts: [proof]
  when: not common_is_check
