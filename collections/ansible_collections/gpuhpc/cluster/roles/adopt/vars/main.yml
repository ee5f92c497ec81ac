---
_adopt_replaces_packages: "{{ slurm_build_enabled | default(true) | bool }}"
_adopt_packages: "{{ common_host.packages | select('match', '(lib(pam-)?)?slurm|sview$|libpmi2?-?0$') if _adopt_replaces_packages else [] }}"
_adopt_conf: "{{ slurm_conf | default({}) }}"
_adopt_wanted:
  cluster_name: "{{ _adopt_conf | gpuhpc.cluster._slurm_value('ClusterName', slurm_cluster_name | default(common_kept.slurm_cluster_name | default(''))) }}"
  state_folder: "{{ _adopt_conf | gpuhpc.cluster._slurm_value('StateSaveLocation', '/var/spool/slurmctld') }}"
  partitions: "{{ slurm_partitions | default({'all': {}}) | map('string') | list }}"
  nodes: "{{ common_identities | dict2items | selectattr('key', 'in', groups['slurm_compute']) | map(attribute='value.name') }}"
  uid: "{{ common_slurm_uid }}"
  gid: "{{ common_slurm_gid }}"
  database: "{{ accounting_database_name | default('slurm_acct_db') if accounting_enabled | default(true) | bool else none }}"
  database_host: "{{ accounting_database_host | default('') }}"
