---
- name: Stop slurmd on a host that has left slurm_compute
  ansible.builtin.include_tasks: leave.yml
  when: _common_host.is_slurm_node and not common_is_compute | bool

- name: Tell slurmd or sackd where the controller is
  gpuhpc.cluster.managed_file:
    src: "{{ _slurm_daemon }}/gpuhpc.conf"
    dest: /etc/systemd/system/{{ _slurm_daemon }}.service.d/
  register: _slurm_unit
  when: _slurm_has_node_daemon

- name: Run slurmd or sackd
  gpuhpc.cluster.daemon:
    name: "{{ _slurm_daemon }}"
    files:
      - /usr/sbin/{{ _slurm_daemon }}
      - /etc/systemd/system/{{ _slurm_daemon }}.service.d/gpuhpc.conf
      - /run/gpuhpc/tmp-relinked
      - "{{ _slurm_pmix_library }}"
  register: _slurm_daemon_run
  when: _slurm_has_node_daemon

- name: Report missing hardware
  ansible.builtin.fail:
    msg: >-
      {{ inventory_hostname }}: {{ _slurm_cluster.alarms[_slurm_identity.name] }}, so it takes no new jobs. Repair it
      and run again, or accept the loss: ansible-playbook -i INVENTORY site.yml -e slurm_accept_hardware={{ _slurm_identity.name }}
  when: _slurm_identity.name in _slurm_cluster.alarms

- name: Check the node's health
  gpuhpc.cluster.node_health:
    expected: "{{ _slurm_cluster.expected[_slurm_identity.name] }}"
    fatal_xids: "{{ health_fatal_xids | gpuhpc.cluster._as_list }}"
    timeout_seconds: "{{ health_timeout_seconds }}"
  register: _slurm_health
  # The health role's defaults are seen only in a play that has it.
  when: common_is_compute | bool and health_enabled | default(false) | bool and health_fatal_xids is defined

- name: Wait until every node has registered
  gpuhpc.cluster.slurm_ready:
    nodes: "{{ _slurm_records | selectattr('found') | map(attribute='name') }}"
    reshaped: "{{ _slurm_cluster.reshaped | difference(_slurm_cluster.pending) }}"
    health: "{{ dict(_slurm_checked | map(attribute='_slurm_node.record.name') | zip(_slurm_checked | map(attribute='_slurm_health'))) }}"
    timeout_seconds: "{{ slurm_register_timeout_seconds }}"
  delegate_to: "{{ common_controller }}"
  run_once: true
