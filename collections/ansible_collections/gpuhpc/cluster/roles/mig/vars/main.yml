---
_mig_applies: "{{ mig_enabled | bool and (mig is truthy or common_host.recreates_slices) }}"
_mig_retires: "{{ not mig_enabled | bool and common_host.recreates_slices }}"
_mig_has_capable_gpu: "{{ common_host.mig.gpus | selectattr('is_capable') | length > 0 }}"
_mig_plan: "{{ common_host | gpuhpc.cluster._mig_plan(mig if mig_enabled | bool else '', mig_strategy) }}"
_mig_this_node: "{{ {inventory_hostname: none} }}"
_mig_changing: "{{ common_batch | selectattr('mig_plan', 'defined') | selectattr('mig_plan.changes') | selectattr('ansible_facts.gpuhpc.is_slurm_node') }}"
# By host, the GPUs that slurmd will detect.
_mig_changing_nodes: "{{ dict(_mig_changing | map(attribute='inventory_hostname') | zip(_mig_changing | map(attribute='mig_plan.devices'))) }}"
_mig_obstacle: "{{ mig_drain.obstacles[inventory_hostname] | default('') }}"
_mig_new_gres: "{{ ', for Gres=' ~ mig_drain.gres[inventory_hostname] if inventory_hostname in mig_drain.gres | default({}) else '' }}"
