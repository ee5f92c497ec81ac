---
title: Directory
jobs_need: true
when: _directory_applies
# Files and sessions belong to the directory's users.
uninstall: keep
parts:
  client:
    packages: "{{ _directory_family.client }}"
  daemon_package:
    packages: "{{ _directory_family.daemon }}"
  timers:
    node_program: true
    files:
      - {copy: gpuhpc-undo-logins.service, dest: /etc/systemd/system/}
      - {src: gpuhpc-undo-logins.timer, dest: /etc/systemd/system/}
      - {src: gpuhpc-learn-users, dest: /usr/local/sbin/, mode: "0755"}
      - {copy: gpuhpc-learn-users.service, dest: /etc/systemd/system/}
      - {copy: gpuhpc-learn-users.timer, dest: /etc/systemd/system/}
    units: [{name: gpuhpc-undo-logins.timer}, {name: gpuhpc-learn-users.timer}]
    uninstall: remove
  settings:
    files:
      - {dest: /etc/gpuhpc/directory-ca.pem, content: "{{ _directory_ca }}"}
      - {src: sssd.conf.j2, dest: /etc/sssd/sssd.conf, mode: "{{ _directory_conf_mode }}", secret: true}
      - {copy: 60-gpuhpc-directory.conf, dest: /etc/ssh/sshd_config.d/}
    # They are proved first.
    needs_role: true
  daemon:
    # Each start touches sssd.conf, which would always look newer than the daemon. So change.yml restarts it.
    units: [{name: sssd}]
  logins:
    packages: "{{ _directory_family.modules }}"
    module: directory_logins
    says: the directory's users let in
