---
- name: Unpack what a build needs of CUDA, which is neither a GPU nor a driver
  gpuhpc.cluster.nvidia_archives:
    version: "{{ cuda_build_release }}"
    components: "{{ cuda_build_components }}"
    dest: "{{ cuda_build_dest }}"
    mirror: "{{ cuda_mirror }}"
    manifest_checksum: "{{ cuda_manifest_checksums[cuda_build_release] | default(omit) }}"
    bundle: "{{ common_bundle or omit }}"
  environment: "{{ common_proxy_environment }}"
