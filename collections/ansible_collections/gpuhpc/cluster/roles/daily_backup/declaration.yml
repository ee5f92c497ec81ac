---
title: Daily backup
when: common_is_controller
parts:
  timer:
    when: _daily_backup_is_wanted
    node_program: true
    files:
      - {src: gpuhpc-backup.service.j2, dest: /etc/systemd/system/gpuhpc-backup.service}
      - {src: gpuhpc-backup.timer.j2, dest: /etc/systemd/system/gpuhpc-backup.timer}
    units: [{name: gpuhpc-backup.timer, files: [/etc/systemd/system/gpuhpc-backup.timer]}]
  sending:
    when: _daily_backup_sends
    packages: ["{{ 'openssh-clients' if common_os.family == 'RedHat' else 'openssh-client' }}"]
    files: [{src: ssh_config.j2, dest: /etc/gpuhpc/backup-ssh/config}]
  # The receiver tells its own checksum.
  receiver:
    when: _daily_backup_prepares_host
    check: '[ "$(ssh -n -F {{ _daily_backup_ssh }}/config backups check)" = "{{ _daily_backup_receiver | hash("sha256") }}  -" ]'
  frequent:
    when: _daily_backup_is_frequent
    files:
      - {src: gpuhpc-send-backup.service.j2, dest: /etc/systemd/system/gpuhpc-send-backup.service}
      - {src: gpuhpc-send-backup.timer.j2, dest: /etc/systemd/system/gpuhpc-send-backup.timer}
    units: [{name: gpuhpc-send-backup.timer, files: [/etc/systemd/system/gpuhpc-send-backup.timer]}]
  unwanted:
    when: _daily_backup_left | length > 0
    pending: true
