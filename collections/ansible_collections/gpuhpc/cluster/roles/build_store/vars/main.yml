---
# v1 is the archives' format: a tar.gz whose .gpuhpc/NAME.sha256 lists the checksum of every file.
_build_store_archive: "v1/{{ build_store_name }}.tar.gz"
_build_store_stored: /var/lib/gpuhpc/builds/{{ _build_store_archive }}
_build_store_local: "{{ build_store_cache | gpuhpc.cluster._folder_or_temporary }}/{{ _build_store_archive }}"
build_store_work: /var/lib/gpuhpc/work/{{ build_store_name }}
_build_store_verify: [sha256sum, --check, --quiet, ".gpuhpc/{{ build_store_name }}.sha256"]
_build_store_is_builder: "{{ _build_store_builders[build_store_name] == inventory_hostname }}"
_build_store_replaces: "{{ _build_store_others.matched | default(0) > 0 }}"
_build_store_replacing: >-
  {{ common_batch | selectattr('_build_store_others.matched', 'defined') | selectattr('_build_store_others.matched')
     | map(attribute='inventory_hostname') }}
_build_store_reason: replacing its {{ build_store_role }}
# Where slurmctld does not answer, no job starts, and the hosts' own processes tell.
_build_store_jobs: >-
  {{ _build_store_quiet.jobs if _build_store_quiet.jobs is not none
     else common_batch | map(attribute='ansible_facts.gpuhpc.running_jobs') | flatten | unique }}
