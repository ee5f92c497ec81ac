---
- name: Read the records, unless preflight has
  ansible.builtin.include_role:
    name: gpuhpc.cluster.common
    tasks_from: inspect_controller
  when: preflight_has_run is not defined

- name: Find the hosts' addresses
  ansible.builtin.set_fact:
    _nfs_cluster: "{{ _nfs_addresses }}"
  run_once: true

- name: Stop where the server is not set up
  ansible.builtin.fail:
    msg: "{{ inventory_hostname }} needs {{ nfs_server }}, which has not been set up as nfs_server. Add it to --limit."
  when: _nfs_lacks_server

- name: Install NFS
  gpuhpc.cluster.converge:
    parts: [package]

- name: Serve the shares
  ansible.builtin.include_tasks: server.yml
  when: _nfs_is_server and (not common_is_check or _nfs_package in common_host.packages)

- name: Mount the shares
  ansible.builtin.include_tasks: mounts.yml
  when: not common_is_check or _nfs_package in common_host.packages
