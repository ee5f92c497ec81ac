---
title: IMEX
when: common_is_compute | bool
parts:
  # It runs only with the driver of its own version.
  package:
    when: _imex_applies and not common_host.has_imex
    packages: ["{{ _imex_package }}"]
    version: "{{ common_host.driver.version }}-*"
  daemon:
    when: _imex_applies
    node_program: true
    # The path unit tells the nodes outside --limit of new peers. The health check catches up on a node that had jobs.
    files:
      - {src: 05-imex, dest: /etc/slurm/hooks/health.d/, mode: "0755"}
      - {copy: gpuhpc-imex.service, dest: /etc/systemd/system/}
      - {copy: gpuhpc-imex.path, dest: /etc/systemd/system/}
    units: [{name: gpuhpc-imex.path}]
    module: imex_daemon
    args: {address: "{{ slurm_identities[inventory_hostname].address }}"}
    says: IMEX set up for its NVLink domain
  unwanted:
    when: _imex_is_left
    pending: true
