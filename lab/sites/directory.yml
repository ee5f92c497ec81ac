---
# No part of the cluster. It keeps the controller's backups too.
ldap:
  prepare: sh /etc/lab/site-directory.sh serve
ctl:
  <<: &host
    features: [sssd]
    prepare: sh /etc/lab/site-directory.sh find
  untidy: [strict_umask, firewall]
n1:
  <<: *host
  gpus: [l40, l40]
