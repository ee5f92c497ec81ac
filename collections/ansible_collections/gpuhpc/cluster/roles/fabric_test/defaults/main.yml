---
fabric_test_percent: 70
