---
- name: Check Ansible's version
  ansible.builtin.fail:
    msg: >-
      The control machine has ansible-core {{ ansible_version.full }}, and gpuhpc.cluster needs 2.19.4 or newer.
      In AWX, give the job an execution environment built from the repository's execution-environment.yml.
      Elsewhere, run `make setup` and use .venv/bin/ansible-playbook.
  when: ansible_version.full is version('2.19.4', '<')
  run_once: true
