---
title: Failover
survey:
  shared:
    _failover_identities: "{{ common_identities }}"
  values:
    _failover_applies: "{{ _failover_applies }}"
parts:
  storage:
    when: _failover_applies or _failover_is_left
    module: failover_storage
    args:
      folder: "{{ _failover_folder if _failover_applies else omit }}"
      is_backup: "{{ not common_is_controller }}"
    says: "{{ 'its records kept in ' ~ _failover_folder if _failover_applies else 'no longer one of two controllers' }}"
  guard:
    when: _failover_applies
    node_program: true
    files:
      - {dest: /etc/gpuhpc/failover.json, content: "{{ _failover_settings | to_nice_json }}\n"}
      - {copy: gpuhpc-failover.service, dest: /etc/systemd/system/}
      - {copy: gpuhpc-failover.conf, dest: /etc/systemd/system/slurmctld.service.d/}
    units: [{name: gpuhpc-failover, files: [/usr/local/sbin/gpuhpc-node, /etc/gpuhpc/failover.json, /etc/systemd/system/gpuhpc-failover.service]}]
    # systemd must read the last.
    needs_role: true
  claims:
    when: _failover_claims_gpus
    node_program: true
    files: [{copy: 02-claim-gpus, dest: /etc/slurm/hooks/prolog.d/, mode: "0755"}]
  no_claims:
    when: not _failover_claims_gpus and '/etc/slurm/hooks/prolog.d/02-claim-gpus' in common_host.files
    absent: [/etc/slurm/hooks/prolog.d/02-claim-gpus]
  readiness:
    when: _failover_applies
    module: failover_state
    register: _failover_state
    notes: ["{{ _failover_state.duty }}"]
