---
# v1 is the archives' format: a tar.gz whose .gpuhpc/NAME.sha256 lists the checksum of every file.
_build_store_archive: "v1/{{ build_store_name }}.tar.gz"
_build_store_stored: /var/lib/gpuhpc/builds/{{ _build_store_archive }}
_build_store_local: "{{ build_store_cache | gpuhpc.cluster._folder_or_temporary }}/{{ _build_store_archive }}"
_build_store_work: /var/lib/gpuhpc/work/{{ build_store_name }}
_build_store_verify: [sha256sum, --check, --quiet, ".gpuhpc/{{ build_store_name }}.sha256"]
_build_store_is_builder: "{{ _build_store_builders[build_store_name] == inventory_hostname }}"
_build_store_role_path: "{{ role_path | dirname }}/{{ build_store_role }}"
