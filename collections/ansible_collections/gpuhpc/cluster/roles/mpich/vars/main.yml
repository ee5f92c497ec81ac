---
_mpich_known_checksums:
  5.0.2: 928c2f18d350a91443fe8024ad01ce2c6009e9c551e0a73e797fc567f119137d
  4.3.2: 47d774587a7156a53752218c811c852e70ac44db9c502dc3f399b4cb817e3818
_mpich_checksum: "{{ (mpich_checksum or _mpich_known_checksums[mpich_version]) | gpuhpc.cluster._bare_checksum }}"
# Raise this when a change to the build script changes the result.
_mpich_recipe_version: 1
_mpich_key: >-
  {{ ([_mpich_recipe_version, _mpich_checksum, mpich_prefix, _mpich_device, mpich_configure_args] + _mpich_extras)
     | gpuhpc.cluster._build_key([]) }}
# Empty for a plain build.
_mpich_extras: >-
  {{ ([_mpich_cuda_release, _mpich_cuda_architectures] if mpich_cuda | bool else [])
     + (['ucx', _mpich_ucx, _mpich_ucx_supplier] if _mpich_ucx else []) + (['pmix'] if mpich_pmi == 'pmix' else [])
     + _mpich_libfabric_options }}
# MPICH 5 would prefer `sockets`, which is slow and ignores the port range, and MPICH 4 `udp`, which no firewall of ours
# passes. The others claim plain Ethernet, or need libraries that only the builder may have.
_mpich_unwanted_providers: [sockets, udp, psm2, psm3, opx, usnic, ucx]
# A device that names its provider is the site's choice.
_mpich_chooses_provider: "{{ _mpich_device == 'ch4:ofi' }}"
_mpich_libfabric_options: >-
  {{ (['--with-libfabric=embedded'] + _mpich_unwanted_providers | map('regex_replace', '^', '--disable-') | list
      if _mpich_chooses_provider else []) + (['--enable-cuda-dlopen'] if 'ofi' in _mpich_device and mpich_cuda | bool else []) }}

_mpich_device: "{{ ('ch4:ucx' if _common_fleet.has_infiniband else 'ch4:ofi') if mpich_device == 'auto' else mpich_device }}"
_mpich_cuda_release: "{{ _common_fleet.cuda_release if cuda_version | default('auto') == 'auto' else cuda_version }}"
_mpich_cuda_architectures: >-
  {{ _common_fleet.capabilities | join(',') if mpich_cuda_architectures == 'auto'
     else mpich_cuda_architectures | gpuhpc.cluster._as_list | join(',') }}
# The distributions build UCX without CUDA, and MPICH would hand it GPU memory.
_mpich_ucx: >-
  {{ '' if 'ucx' not in _mpich_device else mpich_ucx if mpich_ucx != 'auto'
     else 'embedded' if mpich_cuda | bool and not _common_host.has_ofed else '/usr' }}
_mpich_ucx_supplier: >-
  {{ 'nobody' if _mpich_ucx not in ['/usr', 'embedded'] or (_mpich_ucx == 'embedded' and _common_host.has_ofed)
     else 'embedded' if _mpich_ucx == 'embedded' else 'ofed' if _common_host.has_ofed else 'distribution' }}

_mpich_families:
  Debian:
    # mpicc, mpicxx and mpifort call the compilers, so every host needs them.
    run: [gcc, g++, gfortran, make, libhwloc15]
    build: [libhwloc-dev, perl, python3]
    cuda: {run: [], build: [libtool-bin, xz-utils]}
    pmix: {run: [libpmix-dev], build: [pkgconf]}
    # libfabric links to these wherever the builder has their headers.
    libfabric: {run: [libibverbs1, librdmacm1, libnuma1, ibverbs-providers], build: []}
    # By who supplies UCX. Nothing of the distribution's goes over a site's OFED.
    ofed: {run: [ucx], build: []}
    distribution: {run: [libucx-dev, ibverbs-providers], build: []}
    embedded: {run: [libibverbs1, librdmacm1, libnuma1, ibverbs-providers], build: [libibverbs-dev, librdmacm-dev, libnuma-dev]}
  RedHat:
    run: [gcc, gcc-c++, gcc-gfortran, make, hwloc-libs]
    build: [hwloc-devel, perl, python3]
    cuda: {run: [], build: [libtool, xz]}
    pmix: {run: [pmix], build: [pmix-devel, pkgconf]}
    libfabric: {run: [libibverbs, librdmacm, numactl-libs], build: []}
    ofed: {run: [ucx, ucx-ib], build: [ucx-devel]}
    distribution: {run: [ucx, ucx-ib, ucx-rdmacm], build: [ucx-devel]}
    embedded: {run: [libibverbs, librdmacm, numactl-libs], build: [rdma-core-devel, numactl-devel]}
_mpich_family: "{{ _mpich_families[_common_os.family] }}"
_mpich_package_sets: >-
  {{ [_mpich_family] + ([_mpich_ucx_supplier, mpich_pmi, 'cuda' if mpich_cuda | bool else '',
                         'libfabric' if _mpich_chooses_provider and not _common_host.has_ofed else '']
     | select('in', _mpich_family) | map('extract', _mpich_family) | list) }}

# With CUDA, that folder has a runtime which would outrank a wheel's own. Programs of mpicc find it by their run path.
_mpich_is_on_library_path: "{{ not mpich_cuda | bool }}"

# A node that joins while the others wait for their new build must choose the same provider as they do.
_mpich_environment: >-
  {{ _mpich_settings | combine(
     {'FI_PROVIDER': '^' ~ _mpich_unwanted_providers | join(',')} if _mpich_chooses_provider and _mpich_is_pending else {}) }}
_mpich_is_pending: "{{ _build_store_waiting | default('') is match('mpich-') }}"
_mpich_settings:
  MPI_HOME: "{{ mpich_prefix }}"
  SLURM_MPI_TYPE: "{{ mpich_pmi }}"
  # Hydra and the TCP transports keep to the ports that the slurm role opens.
  MPIEXEC_PORT_RANGE: "{{ _common_mpi_ports | join(':') }}"
  MPIR_CVAR_CH3_PORT_RANGE: "{{ _common_mpi_ports | join(':') }}"
  FI_TCP_PORT_LOW_RANGE: "{{ _common_mpi_ports | first }}"
  FI_TCP_PORT_HIGH_RANGE: "{{ _common_mpi_ports | last }}"
  UCX_TCP_PORT_RANGE: "{{ _common_mpi_ports | join('-') }}"
