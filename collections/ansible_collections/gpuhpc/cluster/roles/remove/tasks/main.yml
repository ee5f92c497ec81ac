---
- name: Ask which hosts
  ansible.builtin.fail:
    msg: Name the hosts to remove, as in -e remove_nodes=gpu03,gpu04. Nothing was changed.
  when: remove_nodes | gpuhpc.cluster._as_list | length == 0

# Short calls, because an idle connection may be cut.
- name: Drain the nodes, wait for their jobs, and take them out of Slurm
  gpuhpc.cluster.slurm_remove:
    hosts: "{{ remove_nodes | gpuhpc.cluster._as_list }}"
    inventory: "{{ groups | gpuhpc.cluster._cluster_members }}"
    strand_jobs: "{{ remove_strand_jobs }}"
    accept_job_loss: "{{ slurm_accept_job_loss | default([]) | gpuhpc.cluster._as_list }}"
    wait_seconds: "{{ [remove_wait_seconds | int, 60] | min }}"
  register: _remove_result
  until: _remove_result.is_waiting is not defined
  retries: "{{ [(remove_wait_seconds | int - 1) // 60, 0] | max }}"
  delay: 0

- name: Note the removal
  gpuhpc.cluster.report:
    hosts: "{{ _remove_result.hosts }}"
    change: removed from the cluster
  when: _remove_result is changed

- name: Line up those that the inventory still has
  ansible.builtin.add_host:
    name: "{{ item }}"
    groups: _remove_queue
    remove_node_names: "{{ _remove_result.names }}"
  changed_when: false
  loop: "{{ _remove_result.hosts | select('in', groups['all']) }}"

- name: Say what is left to do
  ansible.builtin.debug:
    msg: Take {{ _remove_result.hosts | join(', ') }} out of the inventory, or site.yml adds it again.
