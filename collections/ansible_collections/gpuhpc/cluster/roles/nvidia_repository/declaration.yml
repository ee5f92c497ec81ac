---
title: NVIDIA's repository
when: nvidia_repository_enabled | bool
parts:
  gpg:
    packages: ["{{ 'gpg' if common_os.family == 'Debian' else 'gnupg2' }}"]
  # These are the keyring package's own paths. It takes the key over, and so follows its rotations.
  apt_key:
    when: common_os.family == 'Debian'
    module: signing_key
    args:
      url: "{{ _nvidia_repository_folder }}/cuda-archive-keyring.gpg"
      fingerprint: "{{ _nvidia_repository_key }}"
      dest: /usr/share/keyrings/cuda-archive-keyring.gpg
    says: NVIDIA's signing key installed
  apt_source:
    when: common_os.family == 'Debian'
    files:
      # Keeps a driver that came another way from being replaced.
      - {src: no-driver.j2, dest: /etc/apt/preferences.d/gpuhpc-nvidia, when: not _nvidia_repository_branch}
      - dest: /etc/apt/sources.list.d/cuda-{{ _nvidia_repository_system }}-{{ _nvidia_repository_architecture }}.list
        content: "deb [signed-by=/usr/share/keyrings/cuda-archive-keyring.gpg] {{ _nvidia_repository_folder }}/ /\n"
    absent: "{{ ['/etc/apt/preferences.d/gpuhpc-nvidia'] if _nvidia_repository_branch else [] }}"
  keyring:
    when: common_os.family == 'Debian'
    packages: [cuda-keyring]
  dnf_key:
    when: common_os.family == 'RedHat'
    module: signing_key
    args:
      url: "{{ _nvidia_repository_folder }}/{{ _nvidia_repository_keys[common_os.release][-8:] }}.pub"
      fingerprint: "{{ _nvidia_repository_key }}"
      dest: "{{ _nvidia_repository_key_file }}"
    says: NVIDIA's signing key installed
  dnf_source:
    when: common_os.family == 'RedHat'
    files: [{src: gpuhpc-nvidia.repo, dest: /etc/yum.repos.d/}]
