---
_guide_hosts: "{{ groups['slurm_login'] | default([]) if guide_has_login_host | bool else [common_controller] }}"
_guide_left_out: "{{ common_recorded_hosts | intersect(_guide_hosts) | difference(ansible_play_hosts_all) | sort }}"
_guide_applies: "{{ guide_enabled | bool and (common_is_login | bool or (common_is_controller and not guide_has_login_host | bool)) }}"
