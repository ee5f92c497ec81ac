---
slurm_build_enabled: true
slurm_build_version: "{{ _slurm_build_kept.slurm_build_version | default('26.05.6') }}"
slurm_build_source: https://download.schedmd.com/slurm/slurm-{{ slurm_build_version }}.tar.bz2
slurm_build_checksum: ""
slurm_build_patches: []
slurm_build_cflags: ""
slurm_build_rpmbuild_args: ""
slurm_build_prebuilt_dir: ""
slurm_build_torque_wrappers: false
slurm_build_pmix: true
slurm_build_nvlink_guarantee: false
