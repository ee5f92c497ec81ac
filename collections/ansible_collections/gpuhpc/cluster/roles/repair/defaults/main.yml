---
repair_reason: ""
repair_return: false
