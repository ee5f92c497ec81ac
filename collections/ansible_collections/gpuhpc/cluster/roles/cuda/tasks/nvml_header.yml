---
- name: Unpack NVML's header and stub library
  gpuhpc.cluster.cuda_toolkit:
    version: "{{ cuda_nvml_release }}"
    components: nvml
    dest: "{{ cuda_nvml_dest }}"
    mirror: "{{ cuda_mirror }}"
    manifest_checksum: "{{ cuda_manifest_checksums[cuda_nvml_release] | default(omit) }}"
  environment: "{{ _common_proxy_environment }}"
