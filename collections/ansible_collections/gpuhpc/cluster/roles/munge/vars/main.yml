---
_munge_key_file: /etc/munge/munge.key
