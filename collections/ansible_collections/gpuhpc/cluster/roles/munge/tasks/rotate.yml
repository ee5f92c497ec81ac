---
- name: Look at the nodes
  gpuhpc.cluster.slurm_status:
  delegate_to: "{{ common_controller }}"
  run_once: true
  register: _munge_status

- name: Say how to start Slurm, should this run end early
  ansible.builtin.debug:
    msg: >-
      slurmctld and slurmdbd stop now, and jobs run on. If this run ends before they are back, `{{ common_continuation }}`
      gives all hosts one key and starts them.
  run_once: true

# Jobs wait for a controller that is away, but fail on one that rejects their key.
- name: Stop the controller's daemons, unless a host with jobs is out of reach
  gpuhpc.cluster.slurm_controller:
    action: stop_for_key
    hosts: "{{ ansible_play_hosts }}"
  delegate_to: "{{ common_controller }}"
  run_once: true

- name: Generate a new key
  ansible.builtin.shell: "{{ _munge_generate }}"  # noqa: command-instead-of-shell
  changed_when: true
  when: common_is_controller and not munge_key and munge_makes_new_key | default(false)

- name: Give every host the key
  ansible.builtin.import_tasks: distribute.yml

- name: Start the controller's daemons
  gpuhpc.cluster.slurm_controller:
    action: start_with_key
    hosts: "{{ ansible_play_hosts }}"
  delegate_to: "{{ common_controller }}"
  run_once: true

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
      {{ _munge_status.hosts | dict2items | selectattr('value.state', 'in', ['idle', 'busy', 'unknown']) | map(attribute='key')
         | intersect(ansible_play_hosts) }}
