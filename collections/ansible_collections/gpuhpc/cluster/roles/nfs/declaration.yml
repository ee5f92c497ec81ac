---
title: NFS
jobs_need: true
when: nfs_enabled | bool
uninstall: keep
survey:
  shared:
    _nfs_cluster: "{{ _nfs_addresses }}"
    _nfs_server_is_missing: "{{ _nfs_lacks_server }}"
  pending:
    its server is not set up: nfs_enabled | bool and _nfs_server_is_missing
parts:
  package:
    when: nfs_server | length > 0
    packages: ["{{ _nfs_package }}"]
  server:
    when: _nfs_is_server
    files: [{src: gpuhpc.exports, dest: /etc/exports.d/}]
    units: [{name: nfs-server}]
    check: |
      {% for folder in _nfs_shares.values() %}
      [ -e {{ folder | quote }} ]
      {% for source in _nfs_cluster.sources %}
      awk '$1 == "{{ folder }}" && index($2, "{{ source }}(rw,sync,") == 1 && $2 ~ /,root_squash/' /var/lib/nfs/etab | grep --quiet .
      {% endfor %}
      {% endfor %}
    needs_role: true
  port:
    when: _nfs_is_server and slurm_manage_firewall | default(true) | bool and common_host.firewall is not none
    module: cluster_firewall
    args:
      firewall: "{{ common_host.firewall }}"
      service: nfs
      address: "{{ _nfs_cluster.addresses[inventory_hostname] }}"
      sources: "{{ _nfs_cluster.sources }}"
      ports: ["2049"]
    says: NFS's port opened to the cluster
  mounts:
    when: nfs_server | length > 0
    module: nfs_mounts
    args:
      server: "{{ omit if _nfs_is_server else _nfs_cluster.addresses[nfs_server] | default(nfs_server) }}"
      shares: "{{ _nfs_shares }}"
      options: "{{ nfs_mount_options }}"
    register: _nfs_mounted
    says: "{{ _nfs_shares | join(', ') }} mounted"
    blocks:
      - {path: /etc/fstab, marker: "# {mark} gpuhpc.cluster shares", content: "{{ _nfs_mounted.fstab }}", create: true, mode: "0644"}
  slurmd_waits:
    when: nfs_server | length > 0 and common_is_compute | bool
    files: [{src: gpuhpc-shares.conf, dest: /etc/systemd/system/slurmd.service.d/, uninstall: remove}]
  caches:
    when: not common_is_controller_only | bool
    files: [{src: gpuhpc-caches.sh.j2, dest: /etc/profile.d/gpuhpc-caches.sh, mode: "0755"}]
