---
# What every role may read. docs/how-to/extending.md lists them.
common_host: "{{ ansible_facts['gpuhpc'] }}"
common_os: "{{ ansible_facts['gpuhpc'].os }}"
common_is_controller: "{{ inventory_hostname == common_controller }}"
common_backup_controller: "{{ groups['slurm_backup_controller'] | default([]) | first | default('') }}"
common_runs_slurmctld: "{{ inventory_hostname in [common_controller, common_backup_controller] }}"
common_controller_facts: "{{ hostvars[common_controller].ansible_facts.gpuhpc }}"
# What the cluster was built with outranks our defaults, which may move.
common_kept: "{{ hostvars[common_controller].ansible_facts.gpuhpc.kept_settings | default({}) }}"
# Nothing but the command line sets ansible_check_mode.
common_is_check: "{{ ansible_check_mode or common_playbook | default('') == 'playbooks/status.yml' }}"
common_is_image: "{{ common_makes_image | default(false) }}"
common_proxy_environment: >-
  {{ {'http_proxy': common_proxy, 'https_proxy': common_proxy, 'no_proxy': common_no_proxy} if common_proxy else {} }}
# CodeReady Builder holds EL's -devel packages, under a name that differs by vendor.
common_crb: "{{ common_host.code_ready_repository or 'crb' }}"
common_epel: "{{ [_common_epel_package] if common_os.family == 'RedHat' else [] }}"
# The driver role has added it, or the image came with it and may have its driver from there.
common_has_nvidia_repository: >-
  {{ (common_host.driver_files.receipt or {}).source | default('') == 'nvidia' or common_host.has_own_nvidia_repository }}
# The top of the range that Linux hands out by itself, because UCX refuses ports outside it.
common_mpi_ports: [60000, 60999]
# What a container needs of its host besides the user's home: the shares, the caches and scratch.
common_job_folders: >-
  {{ (nfs_shares | default({}) | gpuhpc.cluster._nfs_shares | list
      + [nfs_work_folder | default('/work'), ephemeral_disk_mount_point | default('/scratch')])
     | map('regex_replace', '/$', '') | reject('eq', '/home') | unique }}
common_modulefiles: /opt/gpuhpc/modulefiles
# In site.yml, every role sees the lmod role's defaults. A role that runs alone sets up login shells itself.
common_uses_modules: "{{ lmod_enabled | default(false) | bool }}"
common_continuation: >-
  ansible-playbook {{ ansible_inventory_sources | map('quote') | map('regex_replace', '^', '-i ') | join(' ') }}
  {{ 'playbooks/image.yml' if common_is_image else common_playbook | default('site.yml') }}

# Each of these reads all hosts, so only a task with run_once may.
common_batch: "{{ ansible_play_batch | map('extract', hostvars) }}"
common_fleet: "{{ ansible_play_hosts_all | union([common_controller]) | gpuhpc.cluster._fleet(hostvars) }}"
common_identities: "{{ ansible_play_hosts | gpuhpc.cluster._identities(hostvars, groups, common_controller, _common_subnet) }}"
common_renames: "{{ common_identities | gpuhpc.cluster._renames(common_controller, hostvars) }}"
common_recorded_hosts: "{{ (common_controller | gpuhpc.cluster._recorded_hosts(hostvars)).values() | map(attribute='inventory_name') }}"

_common_subnet: "{{ hostvars[common_controller].slurm_subnet | default(slurm_subnet | default('')) }}"
_common_epel_package: "{{ 'oracle-epel-release-' ~ common_os.release if common_os.id == 'ol' else 'epel-release' }}"
