---
- name: Check that the controller reaches the addresses that are not on record
  gpuhpc.cluster.address_proof:
    addresses: "{{ _common_new_addresses }}"
  vars:
    _common_new_addresses: "{{ common_identities | gpuhpc.cluster._new_addresses(common_controller, hostvars) }}"
  delegate_to: "{{ common_controller }}"
  run_once: true
  when: _common_new_addresses | length > 0
