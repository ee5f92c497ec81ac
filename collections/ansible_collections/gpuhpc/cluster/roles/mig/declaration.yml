---
title: MIG
when: _mig_applies and _mig_has_capable_gpu
survey:
  pending:
    it has been switched off: _mig_retires
  values:
    mig_plan: "{{ _mig_plan }}"
parts:
  boot_unit:
    node_program: true
    files: [{copy: gpuhpc-mig.service, dest: /etc/systemd/system/}]
    # Not started: that would repartition without a look at the jobs.
    units: [{name: gpuhpc-mig, start: false}]
  layout:
    module: mig_layout
    args: {rules: "{{ mig_plan.rules or omit }}"}
