---
title: NCCL
jobs_need: true
when: _nccl_applies
uninstall: keep
downloads:
  - when: nccl_enabled | bool
    each: "{{ bundle_architectures | gpuhpc.cluster._as_list | map('gpuhpc.cluster._nccl_download', _nccl_settings) }}"
    name: "{{ item.name }}"
    address: "{{ item.address }}"
    checksum: "{{ item.checksum }}"
    checksum_variable: nccl_checksum
parts:
  tools:
    packages: [tar, "{{ 'xz-utils' if common_os.family == 'Debian' else 'xz' }}"]
  library:
    module: nccl_archive
    args:
      source: "{{ _nccl_copy if _nccl_is_local else _nccl_archive.address }}"
      checksum: "{{ _nccl_archive.checksum }}"
      dest: "{{ _nccl_home }}"
    says: NCCL {{ nccl_version }} installed
  modulefile:
    files: [{src: modulefile.j2, dest: "/opt/gpuhpc/modulefiles/nccl/{{ nccl_version }}"}]
