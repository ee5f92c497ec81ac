---
title: CUDA
jobs_need: true
when: _cuda_applies
uninstall: keep
survey:
  shared:
    _cuda_fleet: "{{ common_fleet }}"
  values:
    _cuda_versions: "{{ _cuda_versions }}"
parts:
  compiler:
    packages: "{{ _cuda_packages[common_os.family] }}"
  archives:
    when: cuda_method == 'archives'
    module: nvidia_archives
    each: "{{ _cuda_versions }}"
    args:
      version: "{{ item }}"
      components: "{{ cuda_components }}"
      dest: /usr/local/cuda-{{ item | gpuhpc.cluster._cuda_series }}
      link: "{{ '/usr/local/cuda' if item == _cuda_version else omit }}"
      mirror: "{{ cuda_mirror }}"
      manifest_checksum: "{{ cuda_manifest_checksums[item] | default(omit) }}"
      bundle: "{{ common_bundle or omit }}"
    says: CUDA {{ item }} installed
  repository:
    when: _cuda_adds_repository
    role: nvidia_repository
  packages:
    when: cuda_method == 'packages'
    packages: "{{ _cuda_toolkit_packages }}"
    says: CUDA {{ _cuda_versions | join(', ') }} installed
  linker_path:
    files: [{src: gpuhpc-cuda.conf, dest: /etc/ld.so.conf.d/}]
    pending: common_host.linker_cache_is_stale
    needs_role: true
  modules:
    when: common_uses_modules
    files:
      - dest: /opt/gpuhpc/modulefiles/cuda/.modulerc
        content: "#%Module\n# Managed by gpuhpc.cluster.\nmodule-version cuda/{{ _cuda_version }} default\n"
      - {src: modulefile.j2, dest: "/opt/gpuhpc/modulefiles/cuda/{{ item }}", each: "{{ _cuda_versions }}"}
    absent: "{{ ['/etc/profile.d/gpuhpc-cuda.sh'] if 'gpuhpc-cuda.sh' in common_host.profiles else [] }}"
  login_shells:
    when: not common_uses_modules
    files: [{src: profile.sh.j2, dest: /etc/profile.d/gpuhpc-cuda.sh}]
