---
title: Slurm's packages
when: slurm_build_enabled | bool
uninstall: keep
downloads:
  - when: slurm_build_enabled | bool and not slurm_build_prebuilt_dir
    name: "{{ _slurm_build_in_bundle }}"
    address: "{{ slurm_build_source }}"
    checksum: "{{ _slurm_build_checksum }}"
    checksum_variable: slurm_build_checksum
survey:
  values:
    _slurm_build_plan: "{{ _slurm_build_plan }}"
parts:
  # For libjwt.
  epel:
    when: _slurm_build_plan.needs_epel
    packages: "{{ common_epel }}"
  build:
    role: build_store
    vars: {build_store_name: "{{ _slurm_build_plan.name }}", build_store_dest: "{{ _slurm_build_repository }}"}
  apt_source:
    when: common_os.family == 'Debian'
    files:
      - {src: apt-source.j2, dest: /etc/apt/sources.list.d/gpuhpc-slurm.list}
      - {src: apt-preferences.j2, dest: /etc/apt/preferences.d/gpuhpc-slurm}
  dnf_source:
    when: common_os.family == 'RedHat'
    files: [{src: gpuhpc-slurm.repo, dest: /etc/yum.repos.d/}]
  # Before Slurm, because the daemons look for it only when they start.
  pmix:
    when: slurm_build_pmix | bool
    packages: "{{ _slurm_build_family.pmix }}"
    repositories: ["{{ common_crb }}"]
  slurm:
    packages: "{{ _slurm_build_install.packages }}"
    version: "{{ _slurm_build_plan.package_version }}"
    says: Slurm {{ _slurm_build_plan.package_version.partition('-')[0] }} installed
