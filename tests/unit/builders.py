"""Small records, facts and settings for the unit tests."""

from pathlib import Path

from ansible.parsing.dataloader import DataLoader
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm import job_queue
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm_conf import hardware
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._builds import node_zipapp
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._inventory.settings import RoleSettings
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._inventory.site import Host, Site
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._preflight import preflight

REPO = Path(__file__).parents[2]
COLLECTION = REPO / "collections/ansible_collections/gpuhpc/cluster"
ROLE_SETTINGS = RoleSettings(DataLoader())
BASE_SLURM_CONF = "# Ours\nClusterName=cluster\nSelectType=select/cons_tres\nPrologFlags=Contain\nKillWait=60\n"


def node_program(folder):
    (folder / "gpuhpc-node").write_bytes(node_zipapp.content())
    return folder / "gpuhpc-node"


def slurmd_output(cores=16, threads=1, memory=64000, gres=""):
    return (
        f"NodeName=x CPUs={cores * threads} Boards=1 SocketsPerBoard=1 CoresPerSocket={cores} ThreadsPerCore={threads} "
        f"RealMemory={memory}{gres and ' Gres='}{gres}\nUpTime=0-00:01:00\n"
    )


def found(gpus=0, on_pci=None, **geometry):
    l40 = {"name": "NVIDIA L40", "memory_mib": 46068, "generation": "ada"}
    driver = {"version": "580.1", "gpus": [{**l40, "minor": minor, "uuid": f"GPU-{minor}"} for minor in range(gpus)]}
    output = slurmd_output(gres=f"gpu:nvidia_l40:{gpus}" if gpus else "", **geometry)
    return hardware.describe(output, ["26b5"] * (gpus if on_pci is None else on_pci), driver)[0]


def record(name, address="10.0.0.1", groups=(), node_conf=None, hostname=None, in_dns=False, **hardware_options):
    return {
        "name": name,
        "inventory_name": name,
        "hostname": hostname or name,
        "address": address,
        "network": address.rpartition(".")[0] + ".0/24",
        "in_dns": in_dns,
        "found": found(**hardware_options),
        "wanted": {"groups": list(groups), "node_conf": node_conf or {}, "gpu_aliases": {}, "reserved_memory_mb": None},
    }


def cluster(base=BASE_SLURM_CONF, **settings):
    return {
        "controller": {"hostname": "ctl", "address": "10.0.0.2"},
        "base_files": {"slurm.conf": base, "cgroup.conf": "ConstrainCores=yes\n", "gres.conf": "AutoDetect=nvml\n"},
        "slurm_conf": {},
        "cgroup_conf": {},
        "partitions": {"all": {}},
        "extra_files": {},
        **settings,
    }


def disks(free_mb=50000):
    return {folder: {"mount": "/", "free_mb": free_mb} for folder in ("/var/lib", "/usr", "/usr/local", "/boot")}


def kernel(**changes):
    return {"release": "6.1.0-9", "headers": "available", "rejects_our_modules": False, "lookup_error": None, **changes}


def system(release, architecture="x86_64"):
    is_el, name = release.startswith("el"), release.rstrip("0123456789.")
    return {
        "id": "rocky" if is_el else name,
        "release": release,
        "family": "RedHat" if is_el else "Debian",
        "name": release,
        "architecture": architecture,
    }


def driver_files(**changes):
    return {"receipt": None, "has_runfile": False, "fabric_manager_version": None, **changes}


def facts(hostname, *cidrs, **changes):
    """A healthy bare host. The first address has the default route."""
    return {
        "os": system("debian13"),
        "hostname": hostname,
        "addresses": [{"cidr": cidr, "default": cidr == cidrs[0]} for cidr in cidrs],
        "full_name": "",
        "system_groups": ["disk"],
        "understands_calendar": True,
        "firewall": None,
        "monitors": [],
        "is_root": True,
        "has_systemd": True,
        "disks": disks(),
        "unsettled": [],
        "packages": {},
        "clock_offset": 0,
        "slurm_account": dict.fromkeys(("uid", "gid", "uid_owner", "gid_owner")),
        "login_user": {"name": "admin", "uid": 1000},
        "local_home": None,
        "pci_gpus": [],
        "driver": {"installed": False, "version": None},
        "mig": {"gpus": [], "error": None},
        "driver_files": driver_files(),
        "kernel": kernel(),
        "nvswitch": None,
        "infiniband": False,
        "cuda_toolkits": {},
        "has_modules": False,
        "runs_ansible": False,
        "is_login_host": False,
        "directory_service": None,
        "foreign_slurm": None,
        "is_slurm_node": False,
        "recorded_controller": None,
        "recorded_backup": None,
        "lacks_shared_folder": False,
        "has_own_sssd": False,
        "recorded_hosts": {},
        "slurm_node_name": None,
        "has_slurm_pam": False,
        "kept_settings": {},
        "takeover": None,
        "known_nodes": [],
        "running_jobs": [],
        "munge_key_mark": None,
        "has_unfinished_rotation": False,
        "shared_settings": {},
        **changes,
    }


def findings(variables=None, node="n1", address="10.0.0.2/24", **node_facts):
    """What preflight says of a controller and one node."""
    all_facts = {"ctl": facts("ctl", "10.0.0.1/24", local_home="a"), node: facts("n1", address, **node_facts)}
    hosts = {name: Host(name, each, *ROLE_SETTINGS.of_host(variables or {})) for name, each in all_facts.items()}
    groups = {"all": list(hosts), "slurm_controller": ["ctl"], "slurm_compute": [node]}
    return preflight.check(Site(hosts, "ctl", groups, list(hosts)))


def job(number=7, user="ada", state="PENDING", **fields):
    """A job as squeue shows it. An underscore in a field's name stands for a hyphen."""
    row = {"JobID": number, "UserName": user, "State": state, "Partition": "all", "NodeList": "", "AssocId": 0}
    row |= {"NumNodes": 1, "TimeLimit": "UNLIMITED", **{name.replace("_", "-"): each for name, each in fields.items()}}
    row.setdefault("Tres", f"cpu=1,node={row['NumNodes']}")
    return job_queue.parse_row([str(row.get(name, "N/A")) for name in job_queue.FIELDS])
