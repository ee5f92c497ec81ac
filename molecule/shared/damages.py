"""Damages one declared item, and sees that the next run repairs it."""

import shlex
import zlib

import declared_items
from jobs_site import RECORDS
from support import COLLECTION, MPICH, host, playbook

FILE_DAMAGES = ("echo '# stray' >>", "chmod o+w", "chown demo", "rm")
APPTAINER_CONF = "/opt/apptainer/etc/apptainer/apptainer.conf"
GUIDE = "/usr/local/share/gpuhpc/guide.md"
KEY = "/etc/munge/munge.key"
JWT_KEY = "/etc/slurm/jwt_hs256.key"
IMEX_PEERS = "/etc/nvidia-imex/nodes_config.cfg"
PYXIS = "/usr/local/lib/gpuhpc/spank_pyxis.so"
HIDER = (COLLECTION / "roles/access/files/gpuhpc-hide-gpus").read_text()
# For each part that runs a module or a check: how to damage its work, and how to read that.
PROCEDURES = {
    "access, exemptions": (": > /etc/security/gpuhpc-admin-users", "cat /etc/security/gpuhpc-admin-users"),
    "access, no_hiding": (
        f"echo {shlex.quote(HIDER)} | install /dev/stdin /usr/local/sbin/gpuhpc-hide-gpus; "
        "mkdir /run/gpuhpc-hidden-gpus",
        "ls /run/gpuhpc-hidden-gpus 2>&1; true",
    ),
    "accounting, accounts": (
        "sacctmgr -i modify account physics set fairshare=9",
        "sacctmgr -nP show association format=account,user,share",
    ),
    "accounting, database": (
        "chmod 644 /etc/slurm/slurmdbd-secret.conf",
        "stat --format=%a /etc/slurm/slurmdbd-secret.conf",
    ),
    "apptainer, binds": (f"sed -i /slurmd/d {APPTAINER_CONF}", f"cat {APPTAINER_CONF}"),
    "apptainer, deb": ("rm /var/cache/gpuhpc-apptainer.deb", "ls /var/cache"),
    "build_store, checksums": (f"echo >> {MPICH}/include/mpi.h", f"sha256sum {MPICH}/include/mpi.h"),
    "cuda, archives": ("rm /usr/local/cuda/bin/ptxas", "ls /usr/local/cuda/bin"),
    "cuda, linker_path": ("rm /etc/ld.so.cache", "ls /etc/ld.so.cache 2>&1; true"),
    "daily_backup, receiver": (": > /etc/gpuhpc/backup-ssh/known_hosts", "cat /etc/gpuhpc/backup-ssh/known_hosts"),
    "directory, logins": ("sed -i '/^passwd:/s/ sss//' /etc/nsswitch.conf", "cat /etc/nsswitch.conf"),
    "enroot, packages": ("rm /var/cache/gpuhpc-enroot*", "ls /var/cache"),
    "enroot, pyxis": (f"echo >> {PYXIS}", f"sha256sum {PYXIS}"),
    "enroot, pyxis_package": ("rm /var/cache/gpuhpc-pyxis*", "ls /var/cache"),
    "ephemeral_disk, disks": ("rmdir /scratch/users", "ls /scratch"),
    "failover, storage": ("rm /var/spool/gpuhpc/runs", "readlink /var/spool/gpuhpc/runs; true"),
    "guide, guide": (f"echo stray >> {GUIDE}", f"cat {GUIDE}"),
    "imex, daemon": (f"echo 192.0.2.1 >> {IMEX_PEERS}", f"cat {IMEX_PEERS}"),
    "lmod, site_folder": ("rmdir /opt/modulefiles", "ls /opt"),
    "mig, layout": ("rm /var/lib/gpuhpc/mig.json", "cat /var/lib/gpuhpc/mig.json 2>&1; true"),
    "munge, key": (f"chmod g+r {KEY}", f"stat --format=%a {KEY}"),
    "nccl, library": ("rm /opt/nccl/*/include/nccl.h", "ls /opt/nccl/*/include"),
    "nvidia_driver, components": ("sed -i 's/ contrib//' /etc/apt/sources.list", "cat /etc/apt/sources.list"),
    "nvidia_driver, kernel_modules": ('dkms uninstall --all "$(dkms status | cut -d, -f1)"', "dkms status"),
    "nvidia_driver, version_lock": ("apt-mark unhold libcuda1", "apt-mark showhold"),
    "nvidia_repository, apt_key": ("rm /usr/share/keyrings/cuda-archive-keyring.gpg", "ls /usr/share/keyrings"),
    "slurm, cluster": (f"sed -i '/login/s/false/true/' {RECORDS}/nodes/ctl.json", f"cat {RECORDS}/nodes/ctl.json"),
    "slurm, firewall": ("ufw --force delete 2", "ufw show added | sort"),
    "slurm, folders": (
        "chmod 777 /var/log/slurm; rm /etc/slurm/hooks/epilog",
        "ls /etc/slurm/hooks; stat --format=%a /var/log/slurm",
    ),
    # The path unit would mend it first.
    "slurm, hosts_file": (
        "systemctl stop gpuhpc-names.path; sed -i /login/d /etc/hosts; systemctl start gpuhpc-names.path",
        "cat /etc/hosts",
    ),
    "slurm, logind": (
        "cd /etc/systemd; mv logind.conf.d aside; systemctl restart systemd-logind; mv aside logind.conf.d",
        "loginctl show-seat | grep RemoveIPC",
    ),
    "slurm, registration": (
        "scontrol update NodeName=node State=DRAIN Reason='gpuhpc: being changed'",
        "scontrol show node node | grep -c DRAIN; true",
    ),
    "slurm, settings": ("sed -i /^AccountingStorageTRES/d /etc/slurm/slurm.conf", "cat /etc/slurm/slurm.conf"),
    "slurm_rest, key": (f"chmod g+r {JWT_KEY}", f"stat --format=%a {JWT_KEY}; sha256sum {JWT_KEY}"),
    "users, accounts": ("gpasswd --delete ada physics", "id ada"),
    "users, arrivals": (
        f"printf '# Written by gpuhpc.cluster, format 1.\\n20000 node\\n' > {RECORDS}/missed-changes",
        f"ls {RECORDS}",
    ),
    "users, former": (
        f"printf '# Written by gpuhpc.cluster, format 1.\\n20000 ada\\n' > {RECORDS}/former-users",
        f"ls {RECORDS}",
    ),
    "users, ids": (f"rm {RECORDS}/users.json", f"cat {RECORDS}/users.json 2>&1; true"),
}
# These only read, or find what no run may repair by itself. Other scenarios break them.
ONLY_READ = {
    *("access, sshd", "guide, records", "munge, controllers_key", "munge, credential", "munge, proof"),
    *("nvidia_driver, kernel", "nvidia_driver, running", "slurm, hardware", "slurm, health"),
    *("fabric, ports", "failover, readiness"),
    # It acts on what "users, accounts" has just changed.
    "users, admission",
}
# dpkg itself needs these.
ESSENTIAL = {"gzip", "tar"}


def damage_and_state(kind, name):
    if kind == "file":
        damage = FILE_DAMAGES[zlib.crc32(name.encode()) % len(FILE_DAMAGES)]
        # A receipt that is gone or unreadable makes the driver someone else's.
        damage = "chmod o+w" if name.endswith("/driver.json") else damage
        return f"{damage} {name}", f"sha256sum {name} 2>&1; stat --format='%a %U:%G' {name} 2>&1; true"
    if kind == "package":
        return (
            f"dpkg --remove --force-depends --force-hold {name}",
            f"dpkg-query --show --showformat='${{db:Status-Status}}' {name}; true",
        )
    if kind == "absent":
        return f"echo '# stray' > {name}", f"ls {name} 2>&1; true"
    if kind == "block":
        path, marker = name.split(" ", 1)
        return (
            f"sed --in-place {shlex.quote('/' + marker.replace('{mark}', 'BEGIN') + '/a # stray')} {path}",
            f"cat {path}",
        )
    if kind == "unit":
        # Only a boot or a change of layout starts that one.
        is_active = "true" if name == "gpuhpc-mig" else f"systemctl is-active {name}"
        return f"systemctl disable --now {name}", f"systemctl is-enabled {name}; {is_active}; true"
    return PROCEDURES[name]


def possible(items):
    return [item for item in sorted(items) if item[1] not in ONLY_READ | ESSENTIAL]


def assert_repaired(inventory, name_of_host, kind, name, **variables):
    machine, (damage, state) = host(name_of_host), damage_and_state(kind, name)
    before = machine.check_output(state)
    machine.check_output(damage)
    assert machine.check_output(state) != before, name

    # The controller keeps these, and they are about the node.
    limit = "ctl,node" if name in ("slurm, registration", "users, arrivals") else name_of_host
    assert playbook(inventory, "site.yml", f"--limit={limit}", **variables).status == 0, name

    assert machine.check_output(state) == before, name


def assert_all_repaired(inventory, roles, **variables):
    """For the roles that need a site of their own."""
    items = declared_items.of(inventory, roles, **variables)
    assert possible(items)
    for kind, name in possible(items):
        print(f"{items[kind, name]}: {kind} {name}")
        assert_repaired(inventory, items[kind, name], kind, name, **variables)
