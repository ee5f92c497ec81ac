---
- name: Create
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Start the lab, which builds its images the first time
      ansible.builtin.command:
        argv: [lab, up, "{{ lookup('ansible.builtin.env', 'LAB_SITE') }}"]
      changed_when: true
