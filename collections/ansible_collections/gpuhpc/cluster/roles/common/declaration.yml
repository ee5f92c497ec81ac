---
survey:
  shared:
    common_kept: "{{ common_kept }}"
    common_fleet: "{{ common_fleet }}"
    common_identities: "{{ common_identities }}"
    common_renames: "{{ common_renames }}"
  # Every role sees these.
  values:
    common_controller: "{{ common_controller }}"
    common_is_controller: "{{ common_is_controller }}"
    common_backup_controller: "{{ common_backup_controller }}"
    common_runs_slurmctld: "{{ common_runs_slurmctld }}"
    common_is_compute: "{{ common_is_compute }}"
    common_is_login: "{{ common_is_login }}"
    common_is_check: "{{ common_is_check }}"
    common_is_image: "{{ common_is_image }}"
    common_host: "{{ common_host }}"
    common_os: "{{ common_os }}"
  pending:
    common_full_run asks for it: common_full_run | bool
    dpkg was interrupted: common_host.dpkg_was_interrupted
    the slurm account is missing: none in [common_host.slurm_account.uid, common_host.slurm_account.gid]
    a host has a new name: common_renames | length > 0
    the cluster is new: common_controller_facts.recorded_controller is none
    a restore or an adoption is unfinished: common_controller_facts.takeover is not none
