---
- name: Snapshot
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Keep the built cluster for the next time
      ansible.builtin.command: lab snapshot
      changed_when: true
