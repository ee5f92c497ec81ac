---
_status_controller: "{{ common_controller | default(groups['slurm_controller'] | first) }}"
_status_reaches_controller: "{{ _status_controller in ansible_play_hosts or _status_controller not in ansible_play_hosts_all }}"
_status_last_runs: "{{ 5 if common_playbook | default('') == 'playbooks/status.yml' else 0 }}"
_status_report: "{{ _status_summary.report | combine({'history': status_nodes.history | default([]), 'is_check': _status_is_check}) }}"
_status_is_check: "{{ common_is_check | default(ansible_check_mode) }}"
