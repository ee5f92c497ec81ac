---
- name: Have each boot bring new memory online as movable
  gpuhpc.cluster.converge:
    parts: [grace_memory]

- name: Bring new memory online as movable from now on
  ansible.builtin.shell: |
    setting=/sys/devices/system/memory/auto_online_blocks
    grep --quiet online_movable $setting || { echo online_movable > $setting && echo set; }
  register: _nvidia_driver_memory
  changed_when: _nvidia_driver_memory.stdout == 'set'
