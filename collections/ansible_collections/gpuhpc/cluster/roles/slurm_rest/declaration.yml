---
title: REST API
ports: "{{ [slurm_rest_tls_port] if _slurm_rest_has_tls else [] }}"
slurm_keys:
  when: slurm_rest_enabled | bool
  AuthAltTypes: auth/jwt
  AuthAltParameters: jwt_key=/etc/slurm/jwt_hs256.key,max_token_lifespan={{ slurm_rest_token_seconds | int }}
parts:
  # The backup controller gets it with the rest of /etc/slurm.
  key:
    when: slurm_rest_enabled | bool and common_is_controller
    check: '[ "$(stat --format="%a %U" /etc/slurm/jwt_hs256.key)" = "600 slurm" ]'
  daemon:
    when: _slurm_rest_applies
    files: [{src: slurmrestd/gpuhpc.conf, dest: /etc/systemd/system/slurmrestd.service.d/}]
    units: [{name: slurmrestd, files: [/usr/sbin/slurmrestd, /etc/systemd/system/slurmrestd.service.d/gpuhpc.conf]}]
  tls:
    when: _slurm_rest_has_tls
    packages: ["{{ 'stunnel4' if common_os.family == 'Debian' else 'stunnel' }}"]
    files:
      - dest: /etc/gpuhpc/rest-tls.pem
        content: >-
          {{ slurm_rest_certificate | gpuhpc.cluster._pem('slurm_rest_certificate')
             ~ slurm_rest_key | gpuhpc.cluster._pem('slurm_rest_key', 'PRIVATE KEY') }}
        mode: "0600"
        secret: true
      - {src: rest-tls.conf, dest: /etc/gpuhpc/}
      - {copy: gpuhpc-rest-tls.service, dest: /etc/systemd/system/}
    units: [{name: gpuhpc-rest-tls, files: [/etc/gpuhpc/rest-tls.pem, /etc/gpuhpc/rest-tls.conf, /etc/systemd/system/gpuhpc-rest-tls.service]}]
  unwanted:
    when: _slurm_rest_left | length > 0
    pending: true
