---
_cuda_version: "{{ _cuda_cluster_release if cuda_version == 'auto' else cuda_version }}"
_cuda_home: /usr/local/cuda-{{ _cuda_version.split('.')[:2] | join('.') }}
_cuda_packages:
  Debian: [g++, xz-utils]
  RedHat: [gcc-c++, tar, xz]
