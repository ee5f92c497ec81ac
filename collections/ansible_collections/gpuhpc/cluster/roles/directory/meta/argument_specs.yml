---
argument_specs:
  main:
    short_description: Gives every host the users, groups and SSH keys of an LDAP directory, through SSSD
    options:
      directory_uri:
        type: list
        elements: str
        default: []
        description: The directory's servers, as ldaps://HOST, or ldap://HOST for StartTLS. Without one, the role does nothing.
      directory_base:
        type: str
        default: ""
        description: Where to search, such as dc=example,dc=org.
      directory_ca:
        type: str
        default: ""
        description: The certificate of the CA that signed the servers', in PEM, or its path on the control machine.
      directory_bind_dn:
        type: str
        default: ""
        description: The account with which the hosts search. By default they search without one.
      directory_password:
        type: str
        default: ""
        description: That account's password. Keep it in a vault.
      directory_schema:
        type: str
        choices: [rfc2307, rfc2307bis, ipa, ad]
        default: rfc2307
        description: How the directory describes its groups.
      directory_groups:
        type: list
        elements: str
        default: []
        description: If set, only these groups' members may log in, and those of access_admin_groups.
      directory_sssd_conf:
        type: dict
        default: {}
        description: Further keys for the domain's section of sssd.conf, such as ldap_user_ssh_public_key.
      directory_undo_seconds:
        type: int
        default: 180
        description: How long a change of the logins stands before it is undone, unless the admin's login has proved it.
