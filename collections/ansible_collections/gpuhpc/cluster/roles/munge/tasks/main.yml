---
- name: Stand aside when switched off
  ansible.builtin.meta: end_role
  when: not munge_enabled | bool

- name: Install munge
  ansible.builtin.import_tasks: ../../common/tasks/packages.yml
  vars:
    common_packages: [munge]

- name: End a check before munge is installed
  ansible.builtin.meta: end_role
  when: ansible_check_mode and 'munge' not in _common_host.packages

# Debian's package has made one already. EL 9's has no mungekey.
- name: Generate the key once, on the controller
  ansible.builtin.shell:
    cmd: umask 077 && head --bytes=128 /dev/urandom > {{ _munge_key_file }}.new && mv {{ _munge_key_file }}.new {{ _munge_key_file }}
    creates: "{{ _munge_key_file }}"
  when: _common_is_controller and not munge_key

- name: Read the controller's key
  ansible.builtin.slurp:
    src: "{{ _munge_key_file }}"
  delegate_to: "{{ common_controller }}"
  run_once: true
  register: _munge_controllers_key
  no_log: true
  when: not munge_key

- name: Install the key
  ansible.builtin.copy:
    content: "{{ (munge_key or _munge_controllers_key.content) | b64decode }}"
    dest: "{{ _munge_key_file }}"
    owner: munge
    group: munge
    mode: "0600"
  diff: false
  no_log: true

- name: Run munged with that key
  gpuhpc.cluster.daemon:
    name: munge
    files: ["{{ _munge_key_file }}", /usr/sbin/munged]

- name: Make a credential on the controller
  ansible.builtin.command: munge --no-input --restrict-uid=0
  delegate_to: "{{ common_controller }}"
  run_once: true
  register: _munge_credential
  changed_when: false
  no_log: true

- name: Prove that this host accepts it
  gpuhpc.cluster.munge_proof:
    credential: "{{ _munge_credential.stdout }}"
    origin: "{{ common_controller }}"
  when: not ansible_check_mode
