---
- name: Find the addresses that are not on record
  ansible.builtin.set_fact:
    _common_new_addresses: >-
      {{ ansible_play_hosts | gpuhpc.cluster._new_addresses(hostvars, groups, common_controller,
         hostvars[common_controller].slurm_subnet | default(slurm_subnet | default(''))) }}
  run_once: true

- name: Check that the controller reaches them
  gpuhpc.cluster.address_proof:
    addresses: "{{ _common_new_addresses }}"
  delegate_to: "{{ common_controller }}"
  run_once: true
  when: _common_new_addresses | length > 0
