---
_enroot_applies: "{{ enroot_enabled | bool and not common_is_controller_only | bool }}"
_enroot_sources:
  enroot_mirror: "{{ enroot_mirror }}"
  enroot_checksums: "{{ enroot_checksums }}"
  enroot_pyxis_package: "{{ enroot_pyxis_package }}"
  enroot_pyxis_checksum: "{{ enroot_pyxis_checksum }}"
  common_bundle: "{{ common_bundle }}"
_enroot_files: "{{ common_os | gpuhpc.cluster._enroot_files(_enroot_sources) }}"
_enroot_pyxis_files: "{{ _enroot_sources | gpuhpc.cluster._pyxis_files }}"
_enroot_has_pyxis: "{{ _enroot_applies and enroot_pyxis_package | length > 0 }}"
_enroot_drops_pyxis: "{{ common_host.has_pyxis and not _enroot_has_pyxis }}"
_enroot_site_stack: "{{ '/etc/slurm' if common_runs_slurmctld else '/run/slurm/conf' }}/plugstack.conf"
_enroot_adds_repository: "{{ common_host.pci_gpus | length > 0 and not common_has_nvidia_repository }}"
