---
munge_enabled: true
munge_key: ""
