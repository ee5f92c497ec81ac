---
_health_fatal_xids: "{{ health_fatal_xids | gpuhpc.cluster._as_list | map('int') }}"
# CUDA copies nothing between MIG instances.
_health_has_pairs: "{{ common_host.driver.gpus | length > 1 and common_host.driver.gpus | selectattr('slices', 'defined') | length == 0 }}"
_health_measured: "{{ common_batch | selectattr('_health_bandwidth.rates', 'defined') }}"
