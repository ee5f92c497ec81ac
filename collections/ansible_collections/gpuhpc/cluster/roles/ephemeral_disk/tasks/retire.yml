---
# The disk stays mounted, with all that is on it, until the next boot.
- name: Give Slurm /tmp again
  ansible.builtin.file:
    src: /tmp
    dest: /run/gpuhpc/tmp
    state: link
    follow: false
  when: common_host.is_slurm_node

- name: Remove the scratch settings
  ansible.builtin.file:
    path: "{{ item }}"
    state: absent
  loop: [/var/lib/gpuhpc/scratch-expected, /etc/gpuhpc/scratch.json]

- name: Remove the boot unit and the hook
  gpuhpc.cluster.converge:
    parts: [boot_unit]
    remove: true
