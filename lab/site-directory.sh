#!/bin/sh
# `serve` makes this host a site's LDAP directory, which takes only TLS and a login. `find` lets another host find it.
set -eu
shared=/home/site-directory

if [ "$1" = find ]; then
    echo "$(cat $shared/address) ldap.example.org" >> /etc/hosts
    exit
fi

mkdir -m 755 $shared
hostname -I | cut -d ' ' -f 1 > $shared/address
printf 'slapd slapd/%s\n' 'domain string example.org' 'password1 password lab' 'password2 password lab' | debconf-set-selections
apt-get update
DEBIAN_FRONTEND=noninteractive SYSTEMD_OFFLINE=1 apt-get install --yes --no-install-recommends ldap-utils slapd
openssl req -x509 -newkey rsa:2048 -nodes -days 3650 -subj /CN=lab -keyout /etc/ldap/lab.key -out /etc/ldap/lab.pem \
    -addext subjectAltName=DNS:ldap.example.org
chown openldap /etc/ldap/lab.key
install -m 644 /etc/ldap/lab.pem $shared/ca.pem
sed --in-place 's|^SLAPD_SERVICES=.*|SLAPD_SERVICES="ldap:/// ldaps:/// ldapi:///"|' /etc/default/slapd
systemctl daemon-reload
systemctl restart slapd

ldapmodify -Q -Y EXTERNAL -H ldapi:/// <<END
dn: cn=config
replace: olcTLSCertificateFile
olcTLSCertificateFile: /etc/ldap/lab.pem
-
replace: olcTLSCertificateKeyFile
olcTLSCertificateKeyFile: /etc/ldap/lab.key

dn: cn=openssh,cn=schema,cn=config
changetype: add
objectClass: olcSchemaConfig
olcAttributeTypes: ( 1.3.6.1.4.1.24552.500.1.1.1.13 NAME 'sshPublicKey' SYNTAX 1.3.6.1.4.1.1466.115.121.1.40 )
olcObjectClasses: ( 1.3.6.1.4.1.24552.500.1.1.2.0 NAME 'ldapPublicKey' AUXILIARY MAY sshPublicKey )

dn: olcDatabase={1}mdb,cn=config
replace: olcAccess
olcAccess: to attrs=userPassword by anonymous auth by * none
olcAccess: to * by users read by * none
-
replace: olcSecurity
olcSecurity: ssf=64
END
ldapadd -x -H ldapi:/// -D cn=admin,dc=example,dc=org -w lab <<END
dn: cn=reader,dc=example,dc=org
objectClass: person
sn: reader
userPassword: only; in #the lab
END
systemctl restart slapd
