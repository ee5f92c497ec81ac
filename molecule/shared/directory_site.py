"""The site `directory`: its real slapd, and runs with and without it."""

import subprocess

from support import host, playbook, wait_until

from lab import hosts

INVENTORY = "molecule/directory/inventory"
BASE = "dc=example,dc=org"
PASSWORD = "only; in #the lab"
AS_ADMIN = f"-x -H ldapi:/// -D cn=admin,{BASE} -w lab"
CLUSTER = ("ctl", "n1")


def root(command, *arguments, name="ctl"):
    return host(name).check_output(command, *arguments)


def run(*options, **variables):
    return playbook(INVENTORY, "site.yml", *options, **variables)


def directory_variables():
    return {
        "directory_uri": "ldaps://ldap.example.org",
        "directory_base": BASE,
        "directory_ca": root("cat /home/site-directory/ca.pem"),
        "directory_bind_dn": f"cn=reader,{BASE}",
        "directory_password": PASSWORD,
        "directory_groups": "physics",
        # So that a test need not wait five minutes for a removal.
        "directory_sssd_conf": {"entry_cache_timeout": 5},
        "accounting_accounts": {"physics": {"groups": ["physics"], "max_gpus": 1}},
    }


def with_directory(*options, **changes):
    return run(*options, **directory_variables() | changes)


def change(ldif):
    root(f"echo %s | ldapadd {AS_ADMIN}", ldif, name="ldap")


def add_user(name, number, key):
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    change(
        f"dn: uid={name},{BASE}\nobjectClass: account\nobjectClass: posixAccount\nobjectClass: ldapPublicKey\n"
        f"cn: {name}\nuidNumber: {number}\ngidNumber: {number}\nhomeDirectory: /home/{name}\nloginShell: /bin/bash\n"
        f"sshPublicKey: {key.with_suffix('.pub').read_text()}\n"
        f"dn: cn={name},{BASE}\nobjectClass: posixGroup\ngidNumber: {number}\n"
    )


def log_in(key, command, name="ctl"):
    """As the user whose name the key's file has."""
    target = f"{key.name}@{hosts.overlay()[name]['ansible_host']}"
    ssh = ["ssh", "-F", "/dev/null", "-i", key, "-o", "BatchMode=yes", *hosts.SSH_OPTIONS.split(), target, command]
    return subprocess.run(ssh, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False, timeout=120)


def members():
    return sorted(root("sacctmgr --noheader --parsable2 list associations account=physics format=user").split())


def state_at_the_end(job):
    command = f"squeue --noheader --states=all --jobs={job} --Format=State:"
    wait_until(lambda: root(command) not in ("PENDING", "RUNNING", "COMPLETING"))
    return root(command)
