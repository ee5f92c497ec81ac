---
_slurm_build_known_checksums:
  26.05.6: 386a0d624fa7c730cf4dfa9171bf6dc66b6816b5683242c5271879999a54a9a7
  25.05.9: 7be633820df896df819ac2e9f2ebd0824de509515e5fb78ba1c19da2453b39ed
  25.11.8: 34ace13f81011add6094569d13bfc4006ad8868201c2236e2905443c7e526393
_slurm_build_kept: "{{ {} if _common_playbook | default('') == 'playbooks/upgrade.yml' else _common_kept }}"
_slurm_build_checksum: >-
  {{ (slurm_build_checksum or _slurm_build_known_checksums[slurm_build_version]) | gpuhpc.cluster._bare_checksum }}
# Raise this when a change to the build script changes the packages.
_slurm_build_recipe_version: "{{ 2 if _common_os.family == 'RedHat' else 1 }}"
# The CUDA release that gives NVML's header. Slurm built with it runs on every driver that CUDA 12 does.
_slurm_build_nvml_release: 12.9.1

_slurm_build_patches: "{{ slurm_build_patches | gpuhpc.cluster._as_list | map('expanduser') | map('realpath') }}"
_slurm_build_nvlink_files: >-
  {{ ['hooks.patch', 'nvlink_groups.c', 'nvlink_groups.h', 'nvlink_hooks.c'] if slurm_build_nvlink_guarantee | bool else [] }}
_slurm_build_nvlink_paths: >-
  {{ [role_path | dirname ~ '/slurm_build/files/nvlink/'] | product(_slurm_build_nvlink_files) | map('join') | list }}
_slurm_build_prebuilt: "{{ slurm_build_prebuilt_dir | gpuhpc.cluster._prebuilt_packages(_common_os.family) }}"
# SchedMD's debs always have PMIx, JSON, YAML, JWT and slurmrestd. Its spec must be asked.
_slurm_build_is_rpm: "{{ _common_os.family == 'RedHat' and not slurm_build_prebuilt_dir }}"
_slurm_build_adds_pmix: "{{ _slurm_build_is_rpm and slurm_build_pmix | bool }}"
# EL 10 came without the HTTP parser and libjwt.
_slurm_build_adds_rest: "{{ _slurm_build_is_rpm and _common_os.release == 'el9' }}"
# libjwt comes from EPEL, which RHEL's own repositories do not offer.
_slurm_build_adds_jwt: >-
  {{ _slurm_build_adds_rest and slurm_build_rpmbuild_args is not search('--without[ =]+jwt')
     and (_common_os.id != 'rhel' or 'epel-release' in _common_host.packages) }}
# Given a path, the spec does not tie the packages to the builder's exact release of PMIx.
_slurm_build_rpmbuild_args: >-
  {{ ((['--with slurmrestd'] if _slurm_build_adds_rest else []) + (['--with yaml'] if _slurm_build_is_rpm else [])
      + (['--with jwt'] if _slurm_build_adds_jwt else [])
      + (['--define "_with_pmix --with-pmix=/usr"'] if _slurm_build_adds_pmix else []) + [slurm_build_rpmbuild_args]) | join(' ') }}
_slurm_build_tools: >-
  {{ _slurm_build_family.build_tools + (['pmix-devel'] if _slurm_build_adds_pmix else [])
     + (['http-parser-devel'] if _slurm_build_adds_rest else []) + (['libjwt-devel'] if _slurm_build_adds_jwt else []) }}
_slurm_build_key: >-
  {{ [] | gpuhpc.cluster._build_key(_slurm_build_prebuilt.files) if slurm_build_prebuilt_dir
     else [_slurm_build_recipe_version, _slurm_build_checksum, slurm_build_cflags, _slurm_build_rpmbuild_args]
     | gpuhpc.cluster._build_key(_slurm_build_patches + _slurm_build_nvlink_paths) }}
_slurm_build_release: "1.gpuhpc{{ _slurm_build_key }}.{{ _common_os.release }}"
_slurm_build_package_version: >-
  {{ _slurm_build_prebuilt.version if slurm_build_prebuilt_dir else slurm_build_version ~ '-' ~ _slurm_build_release }}
_slurm_build_name: "slurm-{{ _slurm_build_package_version.split('-')[0] }}-{{ _slurm_build_key }}-{{ _common_os.platform }}"
_slurm_build_repository: /var/lib/gpuhpc/repositories/{{ _slurm_build_name }}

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
_slurm_build_family: "{{ _slurm_build_families[_common_os.family] }}"
_slurm_build_controller_daemons: "{{ ['slurmctld'] + (['slurmdbd'] if accounting_enabled | default(true) | bool else []) }}"
_slurm_build_daemons: >-
  {{ _slurm_build_controller_daemons + ['slurmd', 'sackd'] if _common_is_image
     else (_slurm_build_controller_daemons if _common_is_controller else [])
     + (['slurmd'] if common_is_compute | bool else []) or ['sackd'] }}
_slurm_build_packages: >-
  {{ _slurm_build_family.always + [_slurm_build_family.prefix] | product(_slurm_build_daemons) | map('join') | list
     + (_slurm_build_family.torque if slurm_build_torque_wrappers | bool else [])
     + (_slurm_build_family.pam if _slurm_build_needs_pam else []) }}
# Once installed, it must follow Slurm's version even while it is not in use.
_slurm_build_needs_pam: >-
  {{ common_is_compute | bool and access_ssh_needs_job | default(false) | bool or _slurm_build_family.pam[0] in _common_host.packages }}
_slurm_build_daemon: "{{ 'slurmd' if _common_host.is_slurm_node else 'sackd' if _common_host.is_login_host else '' }}"
_slurm_build_runs_cluster: "{{ _common_is_controller and _common_host.recorded_controller is not none }}"
# Daemons are in service, and some of their packages are another build's.
_slurm_build_replaces: >-
  {{ (_slurm_build_runs_cluster or _slurm_build_daemon | length > 0)
     and hostvars[common_controller].ansible_facts.gpuhpc.takeover | default(none) is none
     and _slurm_build_packages | select('in', _common_host.packages) | map('extract', _common_host.packages)
     | reject('eq', _slurm_build_package_version) | length > 0 }}
