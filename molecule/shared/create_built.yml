---
- name: Create
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Start the lab, from the snapshot of its cluster if there is one
      ansible.builtin.command:
        argv: [lab, up, --built, "{{ lookup('ansible.builtin.env', 'LAB_SITE') }}"]
      changed_when: true
