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
  no_timer:
    when: not _daily_backup_is_wanted
    pending: "'/etc/systemd/system/gpuhpc-backup.timer' in common_host.files"
