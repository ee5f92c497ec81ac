---
name: Test

"on":
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
      - run: make check

  molecule:
    needs: check
    runs-on: ubuntu-24.04
    timeout-minutes: 240
    strategy:
      fail-fast: false
      matrix:
        scenario:
          [default, single-node, operations, localhost, awx, installed, gpu-stack, driver, driver-sources, air-gap, image,
           any-os, disks, mig, nvlink, mixed-fleet, faults, adoption, vm, nfs, across-nodes, upgrade, lifecycle, drift, repair, monitoring,
           research-group, jobs, soak, fabric, two-controllers, directory, tutorial]
        image: [""]
        defaults: [""]
        include:
          - {scenario: any-os, image: "rockylinux:9"}
          - {scenario: any-os, image: "ubuntu:22.04"}
          - {scenario: any-os, image: "ubuntu:24.04"}
          # With no overrides: the roles' own versions and options, from the vendors' addresses.
          - {scenario: any-os, image: "rockylinux:9", defaults: "1"}
          - {scenario: any-os, image: "ubuntu:24.04", defaults: "1"}
          - {scenario: any-os, image: "ubuntu:26.04", defaults: "1"}
          - {scenario: any-os, image: "debian:13", defaults: "1"}
    env:
      LAB_FRESH: "1"
      LAB_IMAGE: ${{ matrix.image }}
      LAB_DEFAULTS: ${{ matrix.defaults }}
    steps:
      # Scenarios make bundles of the repository, and run earlier releases.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      # The runner's profiles attach by path, and so also to the programs of the lab's hosts.
      - name: Unload AppArmor's profiles
        run: sudo aa-teardown
      - name: Make room for two full CUDA toolkits
        if: matrix.defaults
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet
      - uses: astral-sh/setup-uv@v7
      # A build's file name holds the hash of its inputs, so an older cache is safe to start from.
      - name: Keep the builds and the mirror
        uses: actions/cache@v4
        with:
          path: |
            ~/.cache/gpuhpc/builds
            ~/.cache/gpuhpc/mirror
            ~/.cache/gpuhpc/nvml
          key: >-
            lab-${{ matrix.scenario }}${{ matrix.image }}${{ matrix.defaults }}-${{ hashFiles('lab/*mirror.py', 'collections/**/roles/slurm_build/**',
            'collections/**/roles/mpich/**') }}
          restore-keys: |
            lab-${{ matrix.scenario }}${{ matrix.image }}${{ matrix.defaults }}-
            lab-default-
      - run: make scenario SCENARIO=${{ matrix.scenario }}
