---
title: munge
when: munge_enabled | bool
survey:
  pending:
    a new key has not reached all hosts: munge_enabled | bool and common_host.has_unfinished_rotation
parts:
  controllers_key:
    stage: before
    when: munge_enabled | bool
    check: sha256sum < {{ _munge_key_file }}
    register: _munge_controllers_checksum
  credential:
    stage: before
    when: munge_enabled | bool
    check: munge --no-input --restrict-uid=0
    register: _munge_credential
  package:
    packages: [munge]
  key:
    check: |
      [ "$(stat --format='%a %U:%G' {{ _munge_key_file }})" = '600 munge:munge' ]
      [ "$(sha256sum < {{ _munge_key_file }})" = '{{ _munge_wanted_checksum }}' ]
  daemon:
    units: [{name: munge, files: ["{{ _munge_key_file }}", /usr/sbin/munged]}]
  proof:
    module: munge_proof
    args: {credential: "{{ _munge_credential.stdout }}", origin: "{{ common_controller }}"}
