---
# With no hosts there is no play to report it, so the implicit localhost stands in.
- name: Check the inventory
  hosts: "{{ 'all' if groups['all'] | length > 0 else 'localhost' }}"
  gather_facts: false
  any_errors_fatal: true
  tags: [always]
  tasks:
    - name: Check Ansible and the groups
      ansible.builtin.import_role:
        name: gpuhpc.cluster.preflight
        tasks_from: inventory
