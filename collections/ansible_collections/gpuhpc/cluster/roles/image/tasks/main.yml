---
- name: Install the packages that the munge and slurm roles would
  gpuhpc.cluster.packages:
    names: "{{ ['munge', 'logrotate'] + (['chrony'] if common_host.time_services | length == 0 else []) }}"

- name: End a check before anything is deleted
  ansible.builtin.meta: end_role
  when: ansible_check_mode

- name: Have each host from the image make its own SSH host keys
  ansible.builtin.copy:
    src: gpuhpc-host-keys.service
    dest: /etc/systemd/system/
    mode: "0644"

- name: Return what the image holds as an artifact
  ansible.builtin.set_stats:
    data:
      gpuhpc_images: "{{ {inventory_hostname: {'platform': common_os.platform, 'kernel': common_host.kernel.release}} }}"

# Last of all: without host keys, no new SSH connection succeeds before the next boot.
- name: Delete the keys and the host's identity
  ansible.builtin.script: seal.sh
  changed_when: true
