---
mpich_enabled: true
mpich_version: 5.0.2
mpich_source: https://www.mpich.org/static/downloads/{{ mpich_version }}/mpich-{{ mpich_version }}.tar.gz
mpich_checksum: ""
mpich_prefix: /opt/mpich/{{ mpich_version }}
mpich_device: ch4:ofi
mpich_configure_args: ""
