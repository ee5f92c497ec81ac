---
- name: Look at the nodes
  gpuhpc.cluster.slurm_status:
  delegate_to: "{{ common_controller }}"
  run_once: true
  register: _munge_status

- name: Cut off no host that is in use
  ansible.builtin.fail:
    msg: >-
      A new key would cut off {{ _munge_cut_off | join(', ') }}, which this run lacks or cannot reach. Run it without
      --limit, when those have no jobs or answer again.
  run_once: true
  when: _munge_cut_off | length > 0
  vars:
    _munge_cut_off: >-
      {{ _munge_status.hosts | dict2items | selectattr('value.has_jobs') | map(attribute='key')
         | union([common_controller]) | difference(ansible_play_hosts) }}

# Jobs wait for a controller that is away, but fail on one that rejects their key.
- name: Stop the controller's daemons
  gpuhpc.cluster.slurm_controller:
    action: stop
  when: common_is_controller

- name: Generate a new key
  ansible.builtin.shell: "{{ _munge_generate }}"  # noqa: command-instead-of-shell
  changed_when: true
  when: common_is_controller and not munge_key

- name: Give every host the key
  ansible.builtin.import_tasks: distribute.yml

- name: Start the controller's daemons
  gpuhpc.cluster.slurm_controller:
    action: start
  when: common_is_controller

# A step that starts before its node has registered sleeps for a minute or more.
- name: Wait until the nodes that worked answer under the new key
  gpuhpc.cluster.slurm_status:
  register: _munge_status_after
  until: >-
    _munge_status_after.hosts | dict2items | selectattr('value.state', 'in', ['down', 'unknown']) | map(attribute='key')
    | intersect(_munge_working) | length == 0
  retries: 90
  delay: 2
  when: common_is_controller
  vars:
    _munge_working: >-
      {{ _munge_status.hosts | dict2items | selectattr('value.state', 'in', ['idle', 'busy']) | map(attribute='key')
         | intersect(ansible_play_hosts) }}
