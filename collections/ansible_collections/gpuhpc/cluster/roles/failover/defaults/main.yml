---
failover_folder: ""
