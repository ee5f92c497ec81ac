---
_nvidia_repository_system: "{{ common_os.release | replace('el', 'rhel') | replace('.', '') }}"
_nvidia_repository_architecture: "{{ 'sbsa' if common_os.architecture == 'aarch64' else 'x86_64' }}"
_nvidia_repository_folder: >-
  {{ nvidia_repository_url.rstrip('/') }}/{{ _nvidia_repository_system }}/{{ _nvidia_repository_architecture }}
_nvidia_repository_keys:
  debian12: EB693B3035CD5710E231E123A4B469963BF863CC
  debian13: 02182E60104FCDC26EAE1B8597A5D4CB8793F200
  ubuntu22.04: EB693B3035CD5710E231E123A4B469963BF863CC
  ubuntu24.04: EB693B3035CD5710E231E123A4B469963BF863CC
  ubuntu26.04: 14BAFBC7562AD710CA04E69905FBB6DA60DF8A40
  el9: 610C7B14E068A878070DA4E99CD0A493D42D0685
  # Only this short id is known, so here HTTPS carries the trust.
  el10: CDF6BA43
_nvidia_repository_key: "{{ nvidia_repository_key or _nvidia_repository_keys[common_os.release] }}"
# The driver role passes its branch. Without one, the repository must not offer a driver: an upgrade would take it.
_nvidia_repository_branch: "{{ nvidia_repository_branch | default('') }}"
_nvidia_repository_driver_patterns:
  - cuda-drivers*
  - kmod-nvidia*
  - libcuda1
  - libcudadebugger1
  - libnvcuvid*
  - libnvidia-[!c]*
  - libnvidia-c[!o]*
  - libnvidia-com*
  - libnvoptix*
  - "*-nvidia*"
  - nvidia-[!c]*
  - nvidia-c[!o]*
  - nvidia-com*
_nvidia_repository_key_file: /etc/pki/rpm-gpg/RPM-GPG-KEY-nvidia-{{ (_nvidia_repository_key | replace(' ', ''))[-8:] }}
# Three patterns, one for each digit in which a branch may differ.
_nvidia_repository_other_branches:
  - "*nvidia*-[!{{ (_nvidia_repository_branch | string)[0] }}][0-9][0-9].*"
  - "*nvidia*-[0-9][!{{ (_nvidia_repository_branch | string)[1] }}][0-9].*"
  - "*nvidia*-[0-9][0-9][!{{ (_nvidia_repository_branch | string)[2] }}].*"
