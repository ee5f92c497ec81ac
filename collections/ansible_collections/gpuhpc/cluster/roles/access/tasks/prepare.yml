---
- name: Check that sshd asks PAM
  ansible.builtin.command: /usr/sbin/sshd -T
  register: _access_sshd
  check_mode: false
  changed_when: false

- name: Stop where it does not
  ansible.builtin.fail:
    msg: "{{ inventory_hostname }}: sshd ignores PAM, so it would let everyone in. Set `UsePAM yes` in sshd_config."
  when: "'usepam yes' not in _access_sshd.stdout_lines"

- name: List the groups that are exempt
  ansible.builtin.copy:
    content: "{% for name in ['root'] + access_admin_groups | gpuhpc.cluster._as_list %}{{ name }}\n{% endfor %}"
    dest: "{{ _access_groups_file }}"
    mode: "0644"

# Names are only added, so that a run by one admin cannot lock out another.
- name: Exempt the user that Ansible logs in as
  ansible.builtin.lineinfile:
    path: "{{ _access_users_file }}"
    line: "{{ item }}"
    create: true
    mode: "0644"
  loop: "{{ [_common_host.login_user.name, ansible_user | default(none)] | select | unique }}"

- name: Install Slurm's PAM module, and the settings for adopted logins
  when: _access_adopts
  block:
    - name: Install Slurm's PAM module
      ansible.builtin.import_tasks: ../../common/tasks/packages.yml
      vars:
        common_packages: ["{{ _access_pam_package }}"]

    - name: Keep pam_systemd from taking logins out of their job
      ansible.builtin.copy:
        src: gpuhpc-adopted.conf
        dest: /etc/security/
        mode: "0644"

- name: Let sshd ask the jobs under SELinux
  ansible.builtin.include_tasks: selinux.yml
  when: _access_adopts and _common_host.has_selinux and selinux_enabled | default(true) | bool

- name: Install the program that hides the GPUs
  ansible.builtin.copy:
    src: gpuhpc-hide-gpus
    dest: /usr/local/sbin/
    mode: "0755"
  when: _access_hides
