---
- name: Make the key for the backups
  ansible.builtin.command:
    cmd: ssh-keygen -q -t ed25519 -N '' -C gpuhpc-backups -f {{ _daily_backup_ssh }}/key
    creates: "{{ _daily_backup_ssh }}/key.pub"

- name: Read its public half
  ansible.builtin.slurp:
    src: "{{ _daily_backup_ssh }}/key.pub"
  register: _daily_backup_key

- name: Prepare the host that keeps the backups
  delegate_to: "{{ _daily_backup_host }}"
  block:
    - name: Add the account that takes them
      ansible.builtin.user:
        name: gpuhpc-backups
        system: true
        home: "{{ _daily_backup_home }}"
        create_home: false
        shell: /bin/sh
        # No password matches, and sshd does not take the account for locked.
        password: "*"

    - name: Make its folders
      ansible.builtin.file:
        path: "{{ _daily_backup_home }}{{ item.path }}"
        state: directory
        owner: "{{ item.owner }}"
        mode: "{{ item.mode }}"
      loop:
        - {path: "", owner: root, mode: "0755"}
        - {path: /.ssh, owner: root, mode: "0755"}
        - {path: /archives, owner: gpuhpc-backups, mode: "0700"}

    - name: Install the one program that the key may run
      ansible.builtin.copy:
        content: "{{ item.content }}"
        dest: "{{ _daily_backup_home }}/{{ item.path }}"
        mode: "0644"
      loop:
        - {path: receive, content: "{{ _daily_backup_receiver }}"}
        - path: .ssh/authorized_keys
          content: restrict,command="sh {{ _daily_backup_home }}/receive" {{ _daily_backup_key.content | b64decode }}
      loop_control:
        label: "{{ item.path }}"

    - name: Read its host keys
      ansible.builtin.shell: cat /etc/ssh/ssh_host_*_key.pub  # noqa: command-instead-of-shell
      register: _daily_backup_host_keys
      changed_when: false

- name: Have the controller know them
  ansible.builtin.copy:
    content: "{% for key in _daily_backup_host_keys.stdout_lines %}backups {{ key }}\n{% endfor %}"
    dest: "{{ _daily_backup_ssh }}/known_hosts"
    mode: "0644"

- name: Prove that the controller reaches that account
  ansible.builtin.command: ssh -n -F {{ _daily_backup_ssh }}/config backups check
  changed_when: false
