---
_fabric_applies: "{{ fabric_enabled | bool and common_is_compute | bool and common_host.has_rdma }}"
