---
title: Apptainer
jobs_need: true
when: _apptainer_applies
parts:
  epel:
    when: not _apptainer_uses_deb
    packages: "{{ common_epel }}"
  package:
    packages: [apptainer]
    says: Apptainer installed
  deb:
    when: _apptainer_uses_deb
    check: |
      echo {{ apptainer_checksum | gpuhpc.cluster._bare_checksum | quote }} {{ _apptainer_file }} | sha256sum --check
      [ "$(dpkg-deb --field {{ _apptainer_file }} Version)" = "$(dpkg-query --show apptainer | cut --fields=2)" ]
