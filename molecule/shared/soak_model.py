"""What the property test knows of jobs and of the cluster, without any of the product's code."""

import itertools
import re
from dataclasses import dataclass

from hypothesis import strategies as st
from jobs_site import NODES
from support import root

from lab import gpus as lab_gpus
from lab import hosts

USERS = ("demo", "ada", "bob")
GROUPS = {"physics": {"ada"}}
PARTITIONS = ("all", "spare", "short")
GPU_SPELLINGS = (
    *("--gres=gpu:{type}{count}", "--gpus-per-node={type}{count}", "--gres=gpu:{type}0{count}"),
    *("--gpus={type}{total}", "--ntasks={total} --ntasks-per-node={count} --gpus-per-task={type}1"),
)
ODD_OPTIONS = ("--gres=$'shard:\\n0'", "--comment=$'a|b\\nc'", "--exclusive", "--ntasks=2 --overcommit", "--array=1-3")
UPDATES = (
    *("TresPerNode=gres/gpu:2", "TresPerTask=gres/gpu=1", "TresPerJob=gres/gpu:2", "Partition=all", "Partition=spare"),
    *("Partition=short Features=ada", "NumNodes=2", "NumTasks=2", "ReqNodeList=n1,n2", "ReqNodeList=n2", "NumCPUs=1"),
    *("Features='ada|hopper'", "ExcNodeList=n1", "MinCPUsNode=8", "TasksPerNode=2", "TresPerSocket=gres/gpu:2"),
)


FATAL_FAULTS = ("ecc", "wants-reset", "lost")
# By a reset, for these hosts cannot reboot.
CURABLE_FAULTS = ("ecc", "wants-reset", "pending-remap")
GPU_FAULTS = (*FATAL_FAULTS, "pending-remap", "narrow")


def rarely(*values):
    return st.sampled_from([None] * (3 * len(values)) + list(values))


@dataclass(frozen=True)
class Wish:
    user: str
    partitions: tuple
    size: int
    required: str | None
    excluded: str | None
    gpus: int
    gpu_type: str | None
    spelling: str
    feature: str | None
    licences: int | None
    minutes: int | None
    memory_mb: int | None
    delay: str | None
    odd: str | None
    qos: str | None

    def options(self):
        kind = f"{self.gpu_type}:" if self.gpu_type else ""
        given = {
            "partition": ",".join(self.partitions),
            "nodes": self.size,
            "nodelist": self.required,
            "exclude": self.excluded,
            "constraint": self.feature,
            "licenses": self.licences and f"solver:{self.licences}",
            "time": self.minutes,
            "mem": self.memory_mb,
            "qos": self.qos,
        }
        gpus = self.spelling.format(type=kind, count=self.gpus, total=self.gpus * self.size) if self.gpus else None
        words = [*(f"--{name}={value}" for name, value in given.items() if value), self.odd, gpus, self.delay]
        return " ".join(filter(None, words))


WISHES = st.builds(
    Wish,
    user=st.sampled_from(USERS),
    partitions=st.sampled_from([("all",), ("all",), ("spare",), ("short",), ("spare", "all"), ("short", "spare")]),
    size=st.sampled_from([1, 1, 1, 2]),
    required=rarely(*NODES),
    excluded=rarely(*NODES),
    gpus=st.integers(0, 2),
    gpu_type=rarely("l40", "h200_nvl", "small"),
    spelling=st.sampled_from(GPU_SPELLINGS),
    feature=rarely("fast", "ada", "hopper"),
    licences=rarely(1, 2),
    minutes=rarely(60, 600),
    memory_mb=rarely(100, 8000),
    delay=st.sampled_from(["--hold", "--begin=now+1day", None]),
    odd=rarely(*ODD_OPTIONS),
    qos=rarely("high", "normal"),
)


def wish_for_all_gpus(name):
    plain = dict.fromkeys(
        ("excluded", "gpu_type", "feature", "licences", "minutes", "memory_mb", "delay", "odd", "qos")
    )
    return Wish("demo", ("all",), 1, name, gpus=2, spelling=GPU_SPELLINGS[0], **plain)


SETTING_CHANGES = st.sampled_from(
    [
        *(("MaxJobCount", count) for count in (6, 12, 5000, None)),
        *(("Licenses", value) for value in ("solver:1", "solver:2", None)),
        *(("KillWait", 30), ("MaxArraySize", 2), ("MaxArraySize", None), ("SchedulerType", "sched/builtin")),
        *(("SchedulerType", None), ("FirstJobId", 500), ("PriorityType", "priority/basic"), ("PriorityType", None)),
    ]
)
PARTITION_SETTINGS = st.none() | st.fixed_dictionaries(
    {},
    optional={
        "groups": st.sampled_from([["first"], ["second"], ["first", "second"]]),
        "MaxTime": st.sampled_from(["2:00:00", "1-0"]),
        "MaxNodes": st.just(1),
        "AllowGroups": st.just("physics"),
        "max_gpus_per_job": st.integers(1, 2),
    },
)
NODE_CHANGES = st.sampled_from(
    [
        *(
            ("node_conf", {"Features": "fast"}),
            ("node_conf", {}),
            ("gpu_aliases", {"l40": "small"}),
            ("gpu_aliases", {}),
        ),
        *(("reserved_memory_mb", 12000), ("reserved_memory_mb", None), ("is_compute", False), ("is_compute", True)),
        *(("groups", ["first"]), ("groups", ["second"]), ("groups", [])),
    ]
)
ACCOUNTS = st.dictionaries(
    st.sampled_from(["lab", "club"]),
    st.fixed_dictionaries(
        {"users": st.sampled_from([list(USERS), list(USERS), ["ada"], ["demo", "bob"]])},
        optional={
            "max_gpus": st.integers(1, 4),
            "max_gpus_per_user": st.integers(1, 4),
            "max_gpu_hours": st.sampled_from([0.0001, 1000]),
            "MaxJobs": st.just(2),
        },
    ),
)
QOS_LIMITS = {"MaxWall": st.sampled_from([120, 900]), "MaxTRESPerUser": st.sampled_from(["gres/gpu=1", "gres/gpu=4"])}
QOS = st.fixed_dictionaries(
    {
        "high": st.fixed_dictionaries(
            {"Priority": st.just(5)}, optional={"users": st.sampled_from([["ada"], ["demo", "bob"]]), **QOS_LIMITS}
        )
    },
    optional={"normal": st.fixed_dictionaries({}, optional=QOS_LIMITS)},
) | st.just({})


def rows(listing, key):
    lines = [
        dict(reversed(re.findall(r"(\w+)=(\S*)", line))) for line in listing.splitlines() if line.startswith(f"{key}=")
    ]
    return {row[key]: row for row in lines}


def expand(text):
    return {name for name in NODES if name in text.split(",") or (name != "cpu" and "n[1-2]" in text)}


@dataclass
class Cluster:
    """As the live slurmctld has it."""

    nodes: dict
    partitions: dict
    licences: int
    # By account and user, or None where quotas are not enforced.
    quotas: dict | None
    # By id: squeue's fields.
    jobs: dict
    # The address and number of each GPU that a job has.
    taken_gpus: list
    # By name: the longest time in minutes and the most GPUs.
    qos: dict
    # The accounts whose budget is spent.
    stopped: set

    @classmethod
    def read(cls):
        text = root(
            "{ for kind in nodes partitions licenses; do scontrol --oneliner show $kind; done; "
            "scontrol show config | grep AccountingStorageEnforce; "
            "scontrol --oneliner show assoc_mgr flags=assoc | grep ClusterName=; "
            "scontrol --details show jobs | grep -aE '^JobId=|^ +JobState=|^ +Nodes=.*IDX'; "
            "squeue --noheader --states=all "
            "--Format='JobID:|,State:|,Reason:|,RestartCnt:|,Account:|,Partition:|,NodeList:|,tres-alloc:|,"
            "QOS:|,UserName:|'; "
            "timeout 5 sacctmgr -nP show qos format=name,maxwall,maxtresperuser | sed s/^/qos:/; "
            # Users' text need not be UTF-8.
            r"} | tr -cd '\0-\177'"
        )
        names = ("state", "reason", "restarts", "account", "partition", "nodes", "tres", "qos", "user")
        jobs = {
            row[0]: dict(zip(names, row[1:], strict=False))
            for row in (line.split("|") for line in re.findall(r"(?m)^\d+\|.*", text))
        }
        quotas = {
            (account, user): int(most) if most.isdecimal() else None
            for account, user, most in re.findall(
                r"Account=(\S+) UserName=([a-z]*).*? GrpTRES=\S*?gres/gpu=(\w+)", text
            )
        }
        nodes, taken = rows(text, "NodeName"), []
        for block in re.findall(r"(?m)^ +JobState=RUNNING.*((?:\n +Nodes=.*)*)", text):
            for where, indexes in re.findall(r"Nodes=(\S+).*?IDX:([\d,-]+)", block):
                numbers = ["0", "1"] if indexes in ("0-1", "0,1") else [indexes]
                taken += [(nodes[name]["NodeAddr"], number) for name in expand(where) for number in numbers]
        licences = rows(text, "LicenseName").get("solver", {"Total": 0})["Total"]
        is_enforced = re.search(r"AccountingStorageEnforce += associations", text)
        qos = {
            name: (int(hours) * 60 if hours else 10**9, int(gpus or 99))
            for name, hours, gpus in re.findall(r"(?m)^qos:(\w+)\|(\d*)[\d:]*\|(?:gres/gpu=)?(\d*)", text)
        }
        stopped = set(re.findall(r"Account=(\S+) UserName= .*? GrpJobs=0\(", text))
        partitions = rows(text, "PartitionName")
        return cls(nodes, partitions, int(licences), quotas if is_enforced else None, jobs, taken, qos, stopped)

    def suits(self, wish, name):
        node = self.nodes[name]
        gpus = re.match(r"gpu:([^:]+):(\d+)", node["Gres"])
        return (
            name != wish.excluded
            and wish.feature in (None, *node["AvailableFeatures"].split(","))
            and (wish.memory_mb or 0) <= int(node["RealMemory"])
            and (not wish.gpus or (bool(gpus) and wish.gpu_type in (None, gpus[1])))
        )

    def fits_partition(self, wish, name):
        if name not in self.partitions:
            return False
        partition = self.partitions[name]
        suitable = [node for node in expand(partition["Nodes"]) if self.suits(wish, node)]
        return (
            (partition["MaxTime"] != "02:00:00" or (wish.minutes or 0) <= 120)
            and partition["MaxNodes"] in ("UNLIMITED", str(wish.size))
            and (partition["AllowGroups"] == "ALL" or wish.user in GROUPS[partition["AllowGroups"]])
            and any(wish.required in (None, *chosen) for chosen in itertools.combinations(suitable, wish.size))
        )

    def can_run(self, job, wish):
        account = self.jobs[job]["account"]
        if self.quotas is not None:
            limits = [self.quotas.get((account, user), -1) for user in ("", wish.user)]
            if any(most is not None and most < wish.gpus * wish.size for most in limits):
                return False
            minutes, gpus = self.qos.get(self.jobs[job]["qos"], (10**9, 99))
            if (wish.minutes or 0) > minutes or wish.gpus * wish.size > gpus:
                return False
        names = self.jobs[job]["partition"].split(",")
        return (wish.licences or 0) <= self.licences and any(self.fits_partition(wish, name) for name in names)


def restart_slurmd(name):
    root("systemctl restart slurmd", name)


def crash(name):
    hosts.crash(name)
    root("systemctl is-system-running --wait; true", name)


def jobs_with_gpu(name, index):
    blocks = root(r"scontrol --details show jobs | grep -aE '^JobId=|^ +JobState=|^ +Nodes=.*IDX' | tr -cd '\0-\177'")
    return [
        job
        for job, lines in re.findall(r"(?m)^JobId=(\d+).*\n +JobState=RUNNING.*((?:\n +Nodes=.*)*)", blocks)
        for where, indexes in re.findall(r"Nodes=(\S+).*?IDX:([\d,-]+)", lines)
        if name in expand(where) and str(index) in indexes
    ]


def break_gpu(name, index, fault):
    root(f"touch /run/lab-{fault}-{lab_gpus.bus_id(index)}", name)


def mend(name):
    root("rm -f /run/lab-*-0000:*; /etc/slurm/hooks/health", name)
