---
_slurm_build_known_checksums:
  26.05.6: 386a0d624fa7c730cf4dfa9171bf6dc66b6816b5683242c5271879999a54a9a7
  25.05.9: 7be633820df896df819ac2e9f2ebd0824de509515e5fb78ba1c19da2453b39ed
  25.11.8: 34ace13f81011add6094569d13bfc4006ad8868201c2236e2905443c7e526393
_slurm_build_kept: "{{ {} if common_playbook | default('') == 'playbooks/upgrade.yml' else common_kept | default({}) }}"
_slurm_build_checksum: "{{ (slurm_build_checksum or _slurm_build_known_checksums[slurm_build_version] | default('')) | gpuhpc.cluster._bare_checksum }}"
_slurm_build_in_bundle: slurm/slurm-{{ slurm_build_version }}.tar.bz2
# The CUDA release that gives NVML's header. Slurm built with it runs on every driver that CUDA 12 does.
_slurm_build_nvml_release: 12.9.1

_slurm_build_choices:
  version: "{{ slurm_build_version }}"
  checksum: "{{ _slurm_build_checksum }}"
  prebuilt_dir: "{{ slurm_build_prebuilt_dir }}"
  patches: "{{ slurm_build_patches | gpuhpc.cluster._as_list }}"
  cflags: "{{ slurm_build_cflags }}"
  rpmbuild_args: "{{ slurm_build_rpmbuild_args }}"
  pmix: "{{ slurm_build_pmix | bool }}"
  nvlink_guarantee: "{{ slurm_build_nvlink_guarantee | bool }}"
_slurm_build_duties:
  is_image: "{{ common_is_image }}"
  is_controller: "{{ common_is_controller }}"
  is_backup: "{{ inventory_hostname == common_backup_controller }}"
  has_rest: "{{ slurm_rest_enabled | default(false) | bool and common_runs_slurmctld }}"
  is_compute: "{{ common_is_compute | bool }}"
  is_recovering: "{{ common_controller_facts.takeover | default(none) is not none }}"
  has_accounting: "{{ accounting_enabled | default(true) | bool }}"
  ssh_needs_job: "{{ access_ssh_needs_job | default(false) | bool }}"
  torque_wrappers: "{{ slurm_build_torque_wrappers | bool }}"
_slurm_build_plan: "{{ common_host | gpuhpc.cluster._slurm_build(_slurm_build_choices, _slurm_build_family) }}"
_slurm_build_install: "{{ common_host | gpuhpc.cluster._slurm_install(_slurm_build_duties, _slurm_build_family, _slurm_build_plan.package_version) }}"
_slurm_build_repository: /var/lib/gpuhpc/repositories/{{ _slurm_build_plan.name }}

_slurm_build_family: "{{ _slurm_build_families[common_os.family] }}"
_slurm_build_families:
  Debian:
    prefix: slurm-smd-
    always: [slurm-smd, slurm-smd-client]
    torque: [slurm-smd-torque, slurm-smd-libslurm-perl]
    pam: [slurm-smd-libpam-slurm-adopt]
    # The plugin opens the library by the name that only this package has.
    pmix: [libpmix-dev]
    index_tools: [apt-utils]
    # The script asks apt for what the release's debian/control lists.
    build_tools: [build-essential, bzip2, patch, xz-utils]
  RedHat:
    prefix: slurm-
    always: [slurm]
    torque: [slurm-torque, slurm-perlapi]
    pam: [slurm-pam_slurm]
    pmix: [pmix]
    index_tools: [createrepo_c]
    build_tools:
      - autoconf
      - automake
      - bzip2
      - dbus-devel
      - gcc
      - hwloc-devel
      - json-c-devel
      - kernel-headers
      - libyaml-devel
      - lua-devel
      - make
      - mariadb-devel
      - munge-devel
      - munge-libs
      - numactl-devel
      - pam-devel
      - patch
      - perl
      - perl-devel
      - perl-ExtUtils-MakeMaker
      - pkgconf
      - readline-devel
      - rpm-build
      - xz
