---
- name: Sum up the run, and keep that on the controller
  gpuhpc.cluster.run_summary:
    states: "{{ status_nodes.hosts | default({}) }}"
    is_stopped: "{{ status_nodes.is_stopped | default(false) }}"
    is_whole: "{{ common_survey is defined and 'all' in ansible_run_tags and not ansible_skip_tags }}"
    playbook: "{{ common_playbook | default('site.yml') }}"
    keep: "{{ _status_reaches_controller }}"
  delegate_to: "{{ _status_controller }}"
  run_once: true
  register: _status_summary

- name: Show the summary, where no callback of the repository will
  ansible.builtin.debug:
    msg: "{{ _status_report | combine({'actions': _status_summary.rows | gpuhpc.cluster._hosts_by_action}) | dict2items | selectattr('value') | items2dict }}"
  run_once: true
  when: not lookup('ansible.builtin.env', 'GPUHPC_SHOWS_SUMMARY')

- name: Return the summary as an artifact
  ansible.builtin.set_stats:
    data:
      gpuhpc_summary: "{{ _status_summary.rows }}"
      gpuhpc_report: "{{ _status_report }}"
    aggregate: false
  run_once: true
