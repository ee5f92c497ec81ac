---
directory_uri: []
directory_base: ""
directory_ca: ""
directory_bind_dn: ""
directory_password: ""
directory_schema: rfc2307
directory_groups: []
directory_sssd_conf: {}
directory_undo_seconds: 180
