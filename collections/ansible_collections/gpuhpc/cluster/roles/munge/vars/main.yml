---
_munge_key_file: /etc/munge/munge.key
_munge_generate: >-
  umask 077 && head --bytes=128 /dev/urandom > {{ _munge_key_file }}.new && chown munge: {{ _munge_key_file }}.new
  && mv {{ _munge_key_file }}.new {{ _munge_key_file }}
_munge_wanted_checksum: "{{ munge_key | b64decode | hash('sha256') ~ '  -' if munge_key else _munge_controllers_checksum.stdout }}"
_munge_controllers_setting: "{{ hostvars[common_controller].munge_key | default(munge_key) }}"
_munge_rotates: >-
  {{ not common_is_check and hostvars[common_controller].ansible_facts.gpuhpc is defined
     and common_controller_facts.recorded_controller is not none and common_controller_facts.takeover is none
     and (common_controller_facts.has_unfinished_rotation or _munge_has_other_key) }}
_munge_has_other_key: >-
  {{ _munge_controllers_setting | length > 0
     and _munge_controllers_setting | gpuhpc.cluster._key_mark != common_controller_facts.munge_key_mark }}
