---
# Users make their own folder in the work folder, as in /tmp. One that exists stays as it is.
- name: Make the folders
  ansible.builtin.command:
    argv: [install, --directory, "--mode={{ '1777' if item.key == nfs_work_folder else '755' }}", "{{ item.value }}"]
    creates: "{{ item.value }}"
  loop: "{{ _nfs_shares | dict2items }}"

- name: List the exports
  gpuhpc.cluster.managed_file:
    src: gpuhpc.exports
    dest: /etc/exports.d/

- name: Run the server
  gpuhpc.cluster.daemon:
    name: nfs-server
    files: []

# A restart would stall every client for the grace period.
- name: Have the server read its exports
  ansible.builtin.command: exportfs -r
  changed_when: false

- name: Open NFS's port to the cluster
  gpuhpc.cluster.cluster_firewall:
    firewall: "{{ _common_host.firewall }}"
    service: nfs
    address: "{{ _nfs_peers.addresses[inventory_hostname] }}"
    sources: "{{ _nfs_peers.sources }}"
    ports: ["2049"]
  when: slurm_manage_firewall | default(true) | bool and _common_host.firewall is not none
