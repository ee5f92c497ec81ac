---
_repair_controller: "{{ groups['slurm_controller'] | first }}"
_repair_faults: "{{ ansible_play_hosts | map('extract', hostvars, ['_repair_health', 'faults']) | map('join', '; ') }}"
