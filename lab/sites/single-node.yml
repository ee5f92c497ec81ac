---
md01:
  image: el9-standin
  gpus: [m60]
  untidy: [strict_umask]
  # So that a test can read the compiler's flags from the programs.
  variables: {slurm_build_cflags: -O0 -g0 -frecord-gcc-switches}
