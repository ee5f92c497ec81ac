---
common_controller: "{{ groups['slurm_controller'] | default([]) | first | default(inventory_hostname) }}"
common_is_compute: "{{ 'slurm_compute' in group_names }}"
common_is_login: "{{ 'slurm_login' in group_names }}"
common_is_controller_only: >-
  {{ ('slurm_controller' in group_names or 'slurm_backup_controller' in group_names)
     and not common_is_compute | bool and not common_is_login | bool }}
common_slurm_uid: "{{ common_kept.common_slurm_uid | default(64030) }}"
common_slurm_gid: "{{ common_kept.common_slurm_gid | default(common_slurm_uid) }}"
common_proxy: ""
common_no_proxy: localhost,127.0.0.1
common_wait_seconds: 600
common_gpu_wait_seconds: 120
common_allow_reboot: false
common_bundle: ""
common_full_run: false
