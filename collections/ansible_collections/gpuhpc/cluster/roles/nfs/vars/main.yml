---
_nfs_is_server: "{{ nfs_server == inventory_hostname }}"
_nfs_shares: "{{ nfs_shares | gpuhpc.cluster._nfs_shares }}"
_nfs_families:
  Debian: {client: nfs-common, server: nfs-kernel-server}
  RedHat: {client: nfs-utils, server: nfs-utils}
_nfs_package: "{{ _nfs_families[common_os.family]['server' if _nfs_is_server else 'client'] }}"
_nfs_addresses: "{{ common_identities | gpuhpc.cluster._addresses(common_controller, hostvars) }}"
_nfs_lacks_server: "{{ nfs_server in groups | gpuhpc.cluster._cluster_members and nfs_server not in _nfs_cluster.addresses }}"
