---
# CUDA shows a process only one MIG instance.
_burn_in_obstacle: >-
  {{ 'it is no node yet; run site.yml first' if not common_host.is_slurm_node
     else 'it has MIG instances' if common_host.driver.gpus | selectattr('slices', 'defined') | length > 0
     else 'a check runs no load' if common_is_check else '' }}
_burn_in_done: "{{ common_batch | selectattr('_burn_in_result.gpus', 'defined') }}"
_burn_in_results: "{{ dict(_burn_in_done | map(attribute='inventory_hostname') | zip(_burn_in_done | map(attribute='_burn_in_result.gpus'))) }}"
