---
_nvidia_driver_is_open: "{{ _common_host.pci_gpus | gpuhpc.cluster._kernel_modules == 'open' }}"
_nvidia_driver_open_suffix: "{{ '-open' if _nvidia_driver_is_open else '' }}"
_nvidia_driver_repository: >-
  {{ nvidia_driver_repository }}/{{ _common_os.release | replace('el', 'rhel') }}/{{
  'sbsa' if _common_os.architecture == 'aarch64' else 'x86_64' }}
_nvidia_driver_keys: {el9: D42D0685.pub, el10: CDF6BA43.pub}

# 580 is the long-term branch that still runs Maxwell. The repository for Debian 13 starts after it.
_nvidia_driver_ubuntu:
  source: ubuntu
  packages:
    - nvidia-headless-580-server{{ _nvidia_driver_open_suffix }}
    - nvidia-utils-580-server
_nvidia_driver_el:
  source: nvidia_dnf
  packages:
    - nvidia-driver-cuda
    - kmod-nvidia-{{ 'open' if _nvidia_driver_is_open else 'latest' }}-dkms
_nvidia_driver_by_release:
  debian12:
    source: debian
    # Debian's open modules lag the security updates of the libraries, and then cannot be installed with them.
    packages: [nvidia-kernel-dkms, nvidia-smi, libcuda1, nvidia-modprobe]
  debian13:
    source: nvidia_apt
    packages: [nvidia-driver-cuda, nvidia-kernel-open-dkms]
  ubuntu22.04: "{{ _nvidia_driver_ubuntu }}"
  ubuntu24.04: "{{ _nvidia_driver_ubuntu }}"
  el9: "{{ _nvidia_driver_el }}"
  el10: "{{ _nvidia_driver_el }}"
_nvidia_driver_choice: "{{ _nvidia_driver_by_release[_common_os.release] }}"
_nvidia_driver_headers: "{{ 'kernel-devel' if _common_os.family == 'RedHat' else 'linux-headers' }}-{{ nvidia_driver_kernel }}"
