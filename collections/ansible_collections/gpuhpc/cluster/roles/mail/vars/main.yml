---
_mail_packages:
  Debian: [postfix, libsasl2-modules, ca-certificates]
  RedHat: [postfix, cyrus-sasl-plain]
_mail_mailers: [postfix, exim, exim4-base, sendmail, sendmail-bin, opensmtpd, nullmailer, msmtp-mta, dma, ssmtp, esmtp-run]
_mail_keeps_postfix: "{{ '/etc/gpuhpc/keeps-postfix' in common_host.files or _mail_mailers | select('in', common_host.packages) | list is falsy }}"
_mail_port: "{{ mail_relay.partition(':')[2] or (587 if mail_relay_user else 25) }}"
# The brackets keep Postfix from looking for a mail exchanger.
_mail_next_hop: "[{{ mail_relay.partition(':')[0] }}]:{{ _mail_port }}"
_mail_credentials: "{% if mail_relay_user %}{{ _mail_next_hop }} {{ mail_relay_user }}:{{ mail_relay_password }}\n{% endif %}# Managed by gpuhpc.cluster.\n"
_mail_own_name: "{{ common_host.full_name if '.' in common_host.full_name else common_host.hostname ~ '.' ~ (mail_domain or 'localdomain') }}"
_mail_is_left: "{{ common_runs_slurmctld and not mail_relay and '/usr/local/sbin/gpuhpc-mail' in common_host.files }}"
