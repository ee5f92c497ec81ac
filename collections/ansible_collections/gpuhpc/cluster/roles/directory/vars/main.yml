---
_directory_applies: "{{ directory_uri is truthy and not common_host.has_own_sssd }}"
_directory_uris: "{{ directory_uri | gpuhpc.cluster._as_list }}"
_directory_ca: "{{ directory_ca | gpuhpc.cluster._pem('directory_ca') }}"
_directory_groups: "{{ directory_groups | gpuhpc.cluster._as_list }}"
_directory_admins: "{{ access_admin_groups | default([]) | gpuhpc.cluster._as_list }}"
# A host that is only a controller must know the users, and let none in.
_directory_allowed: "{{ _directory_admins if common_is_controller_only | bool else _directory_groups and _directory_groups + _directory_admins }}"
_directory_families:
  Debian: {client: [ldap-utils, tar], daemon: [sssd-ldap], modules: [libnss-sss, libpam-sss]}
  RedHat: {client: [openldap-clients, tar], daemon: [sssd-ldap], modules: [sssd-client, authselect, oddjob-mkhomedir]}
_directory_family: "{{ _directory_families[common_os.family] }}"
# SSSD before 2.10 refuses any other mode, and a later one sets its own at each start.
_directory_conf_mode: "{{ '0600' if common_os.release in ['debian12', 'ubuntu22.04', 'ubuntu24.04', 'el9'] else '0640' }}"
_directory_keys:
  id_provider: ldap
  auth_provider: ldap
  access_provider: "{{ 'simple' if _directory_allowed else 'deny' if common_is_controller_only | bool else 'permit' }}"
  simple_allow_groups: "{{ _directory_allowed | join(', ') }}"
  ldap_uri: "{{ _directory_uris | join(', ') }}"
  ldap_search_base: "{{ directory_base }}"
  ldap_schema: "{{ directory_schema }}"
  ldap_id_use_start_tls: "true"
  ldap_tls_reqcert: demand
  ldap_tls_cacert: /etc/gpuhpc/directory-ca.pem
  ldap_default_bind_dn: "{{ directory_bind_dn }}"
  ldap_default_authtok: "{{ directory_password }}"
  cache_credentials: "true"
  # How long a removed user is still known. Without an answer of the directory, older entries serve too.
  entry_cache_timeout: 300
