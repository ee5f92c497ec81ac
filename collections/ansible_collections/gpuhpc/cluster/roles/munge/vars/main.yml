---
_munge_key_file: /etc/munge/munge.key
_munge_generate: >-
  umask 077 && head --bytes=128 /dev/urandom > {{ _munge_key_file }}.new && chown munge: {{ _munge_key_file }}.new
  && mv {{ _munge_key_file }}.new {{ _munge_key_file }}
_munge_wanted_checksum: "{{ munge_key | b64decode | hash('sha256') ~ '  -' if munge_key else _munge_controllers_checksum.stdout }}"
