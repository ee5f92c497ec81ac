---
- name: Install with dnf, and keep sshd working
  vars:
    _common_names: >-
      {{ _common_missing | product([common_packages_version.removesuffix('-*')]) | map('join', '-')
         if common_packages_version is defined else _common_missing }}
  module_defaults:
    ansible.builtin.dnf:
      enablerepo: "{{ common_packages_repositories | default([]) }}"
      install_weak_deps: false
      allow_downgrade: "{{ common_packages_version is defined }}"
      lock_timeout: "{{ common_wait_seconds }}"
      use_backend: dnf4
  environment: "{{ _common_proxy_environment }}"
  block:
    - name: See what the packages bring along
      ansible.builtin.dnf:
        name: "{{ _common_names }}"
      check_mode: true
      changed_when: false
      register: _common_transaction

    # An old image's sshd refuses to start with a newer OpenSSL, which would lock the admin out.
    - name: Upgrade OpenSSH ahead of OpenSSL  # noqa: package-latest
      ansible.builtin.dnf:
        name: "{{ _common_host.packages | select('match', 'openssh') }}"
        state: latest
      when:
        - "'openssh-server' in _common_host.packages"
        - _common_transaction.results | select('search', 'openssl-libs-') | length > 0

    - name: Install with dnf
      ansible.builtin.dnf:
        name: "{{ _common_names }}"
