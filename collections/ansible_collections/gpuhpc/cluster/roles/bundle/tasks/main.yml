---
- name: Download what the inventory's hosts need
  gpuhpc.cluster.download_bundle:
    dest: "{{ bundle_dest }}"
    files: "{{ _bundle_contents.files }}"
    archives: "{{ _bundle_contents.archives }}"
  vars:
    _bundle_hosts: >-
      {{ groups | gpuhpc.cluster._cluster_members | union(groups['slurm_image'] | default([])) }}
    _bundle_contents: "{{ lookup('gpuhpc.cluster.declared', 'bundle', hosts=_bundle_hosts or [inventory_hostname]) }}"
  environment: "{{ {'http_proxy': common_proxy, 'https_proxy': common_proxy} if common_proxy | default('') else {} }}"
  register: _bundle_result

- name: Return the checksums as an artifact
  ansible.builtin.set_stats:
    data:
      gpuhpc_bundle: "{{ _bundle_result.checksums }}"
    aggregate: false
  when: _bundle_result is not skipped
