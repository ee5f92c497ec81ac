---
- name: Stop preparing disks at boot, when switched off
  ansible.builtin.include_tasks: retire.yml
  when: _ephemeral_disk_retires

- name: Skip the role when switched off
  ansible.builtin.meta: end_role
  when: not ephemeral_disk_enabled | bool

- name: Install the tools for any disk that a host from the image may have
  ansible.builtin.include_tasks: tools.yml
  vars:
    _ephemeral_disk_programs: "{{ _ephemeral_disk_packages | list }}"
  when: common_is_image

- name: End for an image
  ansible.builtin.meta: end_role
  when: common_is_image

- name: Prepare the disks
  ansible.builtin.import_tasks: prepare.yml

- name: Install the tools that they need, and try again
  ansible.builtin.include_tasks: "{{ _ephemeral_disk_step }}"
  loop: [tools.yml, prepare.yml]
  loop_control:
    loop_var: _ephemeral_disk_step
  vars:
    _ephemeral_disk_programs: "{{ ephemeral_disk_result.missing_programs }}"
  when: ephemeral_disk_result.missing_programs | length > 0

- name: Stop if a tool is still missing
  ansible.builtin.fail:
    msg: "{{ inventory_hostname }} lacks {{ ephemeral_disk_result.missing_programs | join(' and ') }}. Reinstall its package."
  when: ephemeral_disk_result.missing_programs | length > 0 and not common_is_check

- name: Prepare the disks at each boot, and give each job its scratch
  gpuhpc.cluster.converge:
    parts: [boot_unit]
