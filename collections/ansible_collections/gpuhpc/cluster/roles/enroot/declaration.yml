---
title: Enroot
jobs_need: true
when: _enroot_applies
downloads:
  - when: enroot_enabled | bool
    each: "{{ 'enroot' | gpuhpc.cluster._container_downloads(enroot_mirror, enroot_checksums, bundle_architectures) }}"
    name: "{{ item.name }}"
    address: "{{ item.address }}"
    checksum: "{{ item.checksum }}"
    checksum_variable: enroot_checksums
slurm_keys:
  when: enroot_enabled | bool and enroot_pyxis_package | length > 0
  # Each host writes its own, once srun has loaded the plugin there.
  PlugStackConfig: /etc/gpuhpc/plugstack.conf
survey:
  pending:
    Pyxis is no longer wanted: _enroot_drops_pyxis
parts:
  epel:
    packages: "{{ common_epel }}"
  packages:
    module: package_files
    args: {files: "{{ _enroot_files }}"}
  repository:
    when: _enroot_adds_repository
    role: nvidia_repository
  gpu_tools:
    when: common_host.pci_gpus | length > 0
    packages: [libnvidia-container-tools]
  settings:
    files:
      - {copy: gpuhpc.conf, dest: /etc/enroot/enroot.conf.d/}
      - {src: 30-gpuhpc.fstab, dest: /etc/enroot/mounts.d/}
      - {copy: 97-gpuhpc-gpus.sh, dest: /etc/enroot/hooks.d/, mode: "0755"}
      - {copy: 50-gpuhpc-slurm.sh, dest: /etc/enroot/hooks.d/, mode: "0755"}
  folders:
    when: common_is_compute | bool
    node_program: true
    files:
      - {copy: 15-enroot, dest: /etc/slurm/hooks/prolog.d/, mode: "0755"}
      - {copy: 15-enroot, dest: /etc/slurm/hooks/epilog.d/, mode: "0755"}
  pyxis_package:
    when: _enroot_has_pyxis
    module: package_files
    args: {files: "{{ _enroot_pyxis_files }}"}
  pyxis:
    when: _enroot_has_pyxis
    module: pyxis_plugin
    args: {package: "{{ _enroot_pyxis_files[0].path }}", site_stack: "{{ _enroot_site_stack }}"}
    says: Pyxis tried and put in force
    leaves: [/etc/gpuhpc/plugstack.conf, /usr/local/lib/gpuhpc/spank_pyxis.so]
