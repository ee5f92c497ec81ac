---
# Users make their own folder in the work folder, as in /tmp. One that exists stays as it is.
- name: Make the folders
  ansible.builtin.command:
    argv: [install, --directory, "--mode={{ '1777' if item.key == nfs_work_folder else '755' }}", "{{ item.value }}"]
    creates: "{{ item.value }}"
  loop: "{{ _nfs_shares | dict2items }}"

- name: List the exports, and run the server
  gpuhpc.cluster.converge:
    parts: [server]

# A restart would stall every client for the grace period.
- name: Have the server read its exports
  ansible.builtin.command: exportfs -r
  changed_when: false

- name: Open NFS's port to the cluster
  gpuhpc.cluster.converge:
    parts: [port]
