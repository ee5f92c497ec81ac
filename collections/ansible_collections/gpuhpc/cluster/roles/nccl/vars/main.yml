---
_nccl_applies: "{{ nccl_enabled | bool and (common_host.pci_gpus | length > 0 or common_is_login | bool) }}"
_nccl_settings:
  nccl_version: "{{ nccl_version }}"
  nccl_cuda: "{{ nccl_cuda }}"
  nccl_source: "{{ nccl_source }}"
  nccl_checksum: "{{ nccl_checksum }}"
  common_bundle: "{{ common_bundle | default('') }}"
_nccl_archive: "{{ common_host | gpuhpc.cluster._nccl_archive(_nccl_settings) }}"
_nccl_is_local: "{{ '://' not in _nccl_archive.address }}"
_nccl_copy: /var/lib/gpuhpc-nccl.txz
_nccl_home: /opt/nccl/{{ nccl_version }}
