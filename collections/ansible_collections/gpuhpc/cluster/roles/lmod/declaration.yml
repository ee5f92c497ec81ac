---
title: Lmod
jobs_need: true
when: _lmod_applies
uninstall: keep
parts:
  epel:
    when: not common_host.has_modules
    packages: "{{ common_epel }}"
  lmod:
    when: not common_host.has_modules
    packages: ["{{ 'lmod' if common_os.family == 'Debian' else 'Lmod' }}"]
    repositories: ["{{ common_crb }}"]
    says: Lmod installed
  site_folder:
    pending: not common_host.has_site_modules_folder
  module_command:
    files:
      - {src: module-command, dest: /opt/gpuhpc/}
      - {src: 15-modules, dest: /etc/slurm/hooks/task-prolog.d/, mode: "0755", when: common_is_compute | bool}
      # Its name sorts after that of any script that defines the module command.
      - {src: profile.sh.j2, dest: /etc/profile.d/zz-gpuhpc-modules.sh}
