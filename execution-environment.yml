---
# For AWX, whose stock environment may carry too old an ansible-core. The collection comes with the project.
# Build with: ansible-builder build --tag gpuhpc
version: 3
images:
  base_image:
    # EL 10 needs x86-64-v3, which generic virtual CPUs lack.
    name: almalinux:9
dependencies:
  python_interpreter:
    package_system: python3.12
    python_path: /usr/bin/python3.12
  ansible_core:
    package_pip: ansible-core>=2.19.4
  ansible_runner:
    package_pip: ansible-runner
  python:
    # With later ones, ansible-core prints a deprecation warning at every start.
    - cryptography<51
  system:
    - openssh-clients [platform:rpm]
