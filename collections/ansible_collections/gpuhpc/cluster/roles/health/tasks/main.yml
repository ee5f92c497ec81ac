---
- name: Stand aside where no jobs run
  ansible.builtin.meta: end_role
  when: not common_is_compute | bool

- name: Remove the check and its metrics, when switched off
  ansible.builtin.file:
    path: "{{ item }}"
    state: absent
  loop: "{{ [_health_hooks ~ '/10-health'] + ([health_metrics_folder ~ '/gpuhpc.prom'] if health_metrics_folder else []) }}"
  when: not health_enabled | bool

- name: Install the check
  when: health_enabled | bool
  block:
    - name: Install its program
      ansible.builtin.import_tasks: ../../common/tasks/node_program.yml

    - name: Have Slurm run it
      gpuhpc.cluster.managed_file:
        src: 10-health
        dest: "{{ _health_hooks }}/"
        mode: "0755"
