---
- name: Destroy
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Remove the lab
      ansible.builtin.command: lab down
      changed_when: true
