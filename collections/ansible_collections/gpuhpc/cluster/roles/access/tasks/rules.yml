---
- name: Keep the rules in sshd's PAM stack
  gpuhpc.cluster.converge:
    parts: [rules]

- name: Give the GPUs back to those who have logged in meanwhile
  ansible.builtin.command:
    cmd: /usr/local/sbin/gpuhpc-hide-gpus undo
    removes: /run/gpuhpc-hidden-gpus
  when: not _access_hides
