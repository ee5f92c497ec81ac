---
title: MPICH
jobs_need: true
when: _mpich_applies
uninstall: keep
downloads:
  - when: mpich_enabled | bool
    name: "{{ _mpich_in_bundle }}"
    address: "{{ mpich_source }}"
    checksum: "{{ _mpich_checksum }}"
    checksum_variable: mpich_checksum
survey:
  shared:
    _mpich_fleet: "{{ common_fleet }}"
  values:
    _mpich_plan: "{{ _mpich_plan }}"
    mpich_prefix: "{{ mpich_prefix }}"
parts:
  compilers:
    packages: "{{ _mpich_plan.run_packages }}"
  build:
    role: build_store
    vars: {build_store_name: "{{ _mpich_plan.name }}", build_store_dest: "{{ mpich_prefix }}"}
  # They take their nodes from Slurm.
  launchers:
    files: [{src: mpiexec.j2, dest: "{{ mpich_prefix }}/bin/{{ item }}", each: [mpiexec, mpirun], mode: "0755"}]
  driver_stub:
    when: mpich_cuda | bool
    check: |
      cd {{ mpich_prefix | quote }}/lib
      {{ '[ ! -e libcuda.so.1 ]' if _mpich_may_have_a_driver else '[ "$(readlink libcuda.so.1)" = stubs/libcuda.so ]' }}
  # For InfiniBand. slurmd's own unit does the same for jobs.
  memory_lock:
    when: common_host.infiniband
    files: [{dest: /etc/security/limits.d/gpuhpc-memlock.conf, content: "# Managed by gpuhpc.cluster.\n* - memlock unlimited\n"}]
  modules:
    when: common_uses_modules
    files:
      - dest: /opt/gpuhpc/modulefiles/mpich/.modulerc
        content: "#%Module\n# Managed by gpuhpc.cluster.\nmodule-version mpich/{{ mpich_version }} default\n"
      - {src: modulefile.j2, dest: "/opt/gpuhpc/modulefiles/mpich/{{ item }}", each: ["{{ mpich_version }}"]}
    absent: "{{ ['/etc/profile.d/gpuhpc-mpich.sh'] if 'gpuhpc-mpich.sh' in common_host.profiles else [] }}"
  login_shells:
    when: not common_uses_modules
    files: [{src: profile.sh.j2, dest: /etc/profile.d/gpuhpc-mpich.sh}]
