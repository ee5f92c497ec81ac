---
- name: Choose a node whose part of the fabric is not mapped yet
  ansible.builtin.set_fact:
    _fabric_mapper: "{{ ansible_play_batch | gpuhpc.cluster._next_mapper(hostvars) }}"
  run_once: true

- name: Run ibnetdiscover there
  gpuhpc.cluster.fabric_map:
  register: _fabric_sweep
  when: inventory_hostname == _fabric_mapper

- name: Keep the map for the records
  ansible.builtin.set_fact:
    fabric_map: "{{ _fabric_sweep.cables }}"
  when: inventory_hostname == _fabric_mapper

- name: Look for further subnets
  ansible.builtin.include_tasks: map.yml
  when: _fabric_mapper | length > 0
