---
- name: Stop preparing disks at boot, when switched off
  ansible.builtin.include_tasks: retire.yml
  when: not ephemeral_disk_enabled | bool and _common_host.prepares_scratch

- name: Stand aside when switched off
  ansible.builtin.meta: end_role
  when: not ephemeral_disk_enabled | bool

- name: Install the tools for any disk that a host from the image may have
  ansible.builtin.include_tasks: tools.yml
  vars:
    _ephemeral_disk_programs: "{{ _ephemeral_disk_packages | list }}"
  when: _common_is_image

- name: End for an image
  ansible.builtin.meta: end_role
  when: _common_is_image

- name: Prepare the disks
  ansible.builtin.import_tasks: prepare.yml

- name: Install the tools that they need, and try again
  ansible.builtin.include_tasks: "{{ _ephemeral_disk_step }}"
  loop: [tools.yml, prepare.yml]
  loop_control:
    loop_var: _ephemeral_disk_step
  vars:
    _ephemeral_disk_programs: "{{ _ephemeral_disk_result.missing_programs }}"
  when: _ephemeral_disk_result.missing_programs | length > 0

- name: Stop if a tool is still missing
  ansible.builtin.fail:
    msg: "{{ inventory_hostname }} lacks {{ _ephemeral_disk_result.missing_programs | join(' and ') }}. Reinstall its package."
  when: _ephemeral_disk_result.missing_programs | length > 0 and not _common_is_check

- name: Install the program that does it without Ansible
  ansible.builtin.import_tasks: ../../common/tasks/node_program.yml

- name: Install its unit, and Slurm's hook
  gpuhpc.cluster.managed_file:
    src: "{{ item.path | basename }}.j2"
    dest: "{{ item.path }}"
    mode: "{{ item.mode }}"
  loop: "{{ _ephemeral_disk_files }}"
  loop_control:
    label: "{{ item.path }}"
  register: _ephemeral_disk_installed

- name: Run it at each boot
  gpuhpc.cluster.daemon:
    name: gpuhpc-scratch
    files: []
  when:
    - _common_host.prepares_scratch or not _common_is_check
    - _ephemeral_disk_installed is changed or 'gpuhpc-scratch' not in _common_host.settled_units
