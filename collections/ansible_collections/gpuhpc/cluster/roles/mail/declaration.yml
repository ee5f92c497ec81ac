---
title: Mail
when: common_runs_slurmctld
slurm_keys:
  when: mail_relay | length > 0
  MailProg: /usr/local/sbin/gpuhpc-mail
  MailDomain: "{{ mail_domain or none }}"
parts:
  # Before the package, for by the first file Postfix is known to be ours.
  sender:
    when: mail_relay | length > 0 and _mail_keeps_postfix
    files:
      - {dest: /etc/gpuhpc/keeps-postfix, content: "# While this file is here, gpuhpc.cluster writes Postfix's main.cf.\n", uninstall: keep}
      - dest: /etc/gpuhpc/mail-relay
        content: "{{ _mail_credentials }}"
        mode: "0600"
        secret: true
  postfix:
    when: mail_relay | length > 0 and _mail_keeps_postfix
    packages: "{{ _mail_packages[common_os.family] }}"
    files: [{src: main.cf.j2, dest: /etc/postfix/main.cf, uninstall: keep}]
    units: [{name: postfix, files: [/etc/postfix/main.cf, /etc/gpuhpc/mail-relay]}]
    uninstall: keep
  program:
    when: mail_relay | length > 0
    node_program: true
    files: [{src: gpuhpc-mail.j2, dest: /usr/local/sbin/gpuhpc-mail, mode: "0755"}]
    notes: "{{ [] if _mail_keeps_postfix else ['its own mailer sends the mails of jobs, with its own relay'] }}"
  unwanted:
    when: _mail_is_left
    pending: true
