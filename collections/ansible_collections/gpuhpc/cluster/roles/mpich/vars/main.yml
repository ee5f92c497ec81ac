---
_mpich_known_checksums:
  5.0.2: 928c2f18d350a91443fe8024ad01ce2c6009e9c551e0a73e797fc567f119137d
  4.3.2: 47d774587a7156a53752218c811c852e70ac44db9c502dc3f399b4cb817e3818
_mpich_checksum: "{{ (mpich_checksum or _mpich_known_checksums[mpich_version]) | gpuhpc.cluster._bare_checksum }}"
# Raise this when a change to the build script changes the result.
_mpich_recipe_version: 1
_mpich_key: >-
  {{ [_mpich_recipe_version, _mpich_checksum, mpich_prefix, mpich_device, mpich_configure_args]
     | gpuhpc.cluster._build_key([]) }}
# mpicc, mpicxx and mpifort call the compilers, so every host needs them.
_mpich_packages:
  Debian: [gcc, g++, gfortran, make, libhwloc15]
  RedHat: [gcc, gcc-c++, gcc-gfortran, make, hwloc-libs, tar]
_mpich_build_packages:
  Debian: [libhwloc-dev, perl, python3]
  RedHat: [hwloc-devel, perl, python3]
