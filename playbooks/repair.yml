---
- name: Take nodes out for repair, or bring them back
  ansible.builtin.import_playbook: gpuhpc.cluster.repair
