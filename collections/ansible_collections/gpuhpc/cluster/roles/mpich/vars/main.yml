---
_mpich_known_checksums:
  5.0.2: 928c2f18d350a91443fe8024ad01ce2c6009e9c551e0a73e797fc567f119137d
  4.3.2: 47d774587a7156a53752218c811c852e70ac44db9c502dc3f399b4cb817e3818
_mpich_checksum: "{{ (mpich_checksum or _mpich_known_checksums[mpich_version] | default('')) | gpuhpc.cluster._bare_checksum }}"
_mpich_applies: "{{ mpich_enabled | bool and not common_is_controller_only | bool }}"
_mpich_in_bundle: mpich/mpich-{{ mpich_version }}.tar.gz
_mpich_choices:
  version: "{{ mpich_version }}"
  checksum: "{{ _mpich_checksum }}"
  prefix: "{{ mpich_prefix }}"
  device: "{{ mpich_device }}"
  configure_args: "{{ mpich_configure_args }}"
  cuda: "{{ mpich_cuda | bool }}"
  cuda_version: "{{ cuda_version | default('auto') }}"
  cuda_architectures: "{{ mpich_cuda_architectures | gpuhpc.cluster._as_list }}"
  pmi: "{{ mpich_pmi }}"
  ucx: "{{ mpich_ucx }}"
_mpich_plan: "{{ common_host | gpuhpc.cluster._mpich_plan(_mpich_choices, _mpich_fleet, _mpich_families[common_os.family]) }}"
_mpich_may_have_a_driver: "{{ common_host.pci_gpus | length > 0 or common_is_image }}"

_mpich_families:
  Debian:
    # mpicc, mpicxx and mpifort call the compilers, so every host needs them.
    run: [gcc, g++, gfortran, make, libhwloc15]
    build: [libhwloc-dev, perl, python3]
    cuda: {run: [], build: [libtool-bin, xz-utils]}
    pmix: {run: [libpmix-dev], build: [pkgconf]}
    # libfabric links to these wherever the builder has their headers.
    libfabric: {run: [libibverbs1, librdmacm1, libnuma1, ibverbs-providers], build: []}
    # By who supplies UCX.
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

# With CUDA, that folder has a runtime which would outrank a wheel's own. Programs of mpicc find it by their run path.
_mpich_is_on_library_path: "{{ not mpich_cuda | bool }}"

# A node that joins while the others wait for their new build must choose the same provider as they do.
_mpich_environment: >-
  {{ _mpich_settings | combine({'FI_PROVIDER': _mpich_plan.excluded_providers} if _mpich_is_pending and _mpich_plan.excluded_providers else {}) }}
_mpich_is_pending: "{{ build_store_waiting | default('') is match('mpich-') }}"
_mpich_settings:
  MPI_HOME: "{{ mpich_prefix }}"
  SLURM_MPI_TYPE: "{{ mpich_pmi }}"
  # Hydra and the TCP transports keep to the ports that the slurm role opens.
  MPIEXEC_PORT_RANGE: "{{ common_mpi_ports | join(':') }}"
  MPIR_CVAR_CH3_PORT_RANGE: "{{ common_mpi_ports | join(':') }}"
  FI_TCP_PORT_LOW_RANGE: "{{ common_mpi_ports | first }}"
  FI_TCP_PORT_HIGH_RANGE: "{{ common_mpi_ports | last }}"
  UCX_TCP_PORT_RANGE: "{{ common_mpi_ports | join('-') }}"
