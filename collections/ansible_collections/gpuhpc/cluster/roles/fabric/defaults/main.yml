---
fabric_enabled: true
