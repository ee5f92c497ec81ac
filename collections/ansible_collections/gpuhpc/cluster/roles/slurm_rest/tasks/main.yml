---
- name: Skip the key when switched off, and on all hosts but the controller
  ansible.builtin.meta: end_role
  when: not slurm_rest_enabled | bool or not common_is_controller or common_is_check

- name: Add the slurm account
  ansible.builtin.include_role:
    name: gpuhpc.cluster.common
    tasks_from: slurm_account
  when: none in [common_host.slurm_account.uid, common_host.slurm_account.gid]

- name: Generate the key that signs the tokens, once
  ansible.builtin.shell:
    cmd: >-
      install --directory --mode=755 /etc/slurm && cd /etc/slurm && umask 077
      && head --bytes=32 /dev/urandom > .jwt_hs256.key && mv .jwt_hs256.key jwt_hs256.key
    creates: /etc/slurm/jwt_hs256.key

- name: Let Slurm alone read it
  ansible.builtin.file:
    path: /etc/slurm/jwt_hs256.key
    owner: slurm
    group: slurm
    mode: "0600"
