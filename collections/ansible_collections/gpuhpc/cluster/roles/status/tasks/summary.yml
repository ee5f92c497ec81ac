---
- name: Sum up the run, and keep that on the controller
  gpuhpc.cluster.run_summary:
    states: "{{ status_nodes.hosts | default({}) }}"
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
