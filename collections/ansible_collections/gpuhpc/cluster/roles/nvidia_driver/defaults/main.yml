---
nvidia_driver_enabled: true
nvidia_driver_kernel: "{{ ansible_facts['gpuhpc'].kernel }}"
nvidia_driver_repository: https://developer.download.nvidia.com/compute/cuda/repos
