---
build_store_cache: ""
build_store_timeout_seconds: 14400
