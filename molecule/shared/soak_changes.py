"""The cluster that the property test starts from, and the changes that it makes."""

import copy

import soak_model as model
from hypothesis import strategies as st
from jobs_site import NODES

PLAIN_NODE = {"node_conf": {}, "gpu_aliases": {}, "reserved_memory_mb": None, "is_compute": True}
START = {
    # Ended jobs would soon fill a small MaxJobCount.
    "slurm_conf": {"Licenses": "solver:2", "MinJobAge": 20},
    "partitions": {"all": {}, "spare": {}, "short": {"MaxTime": "2:00:00", "max_gpus_per_job": 1}},
    "accounts": {},
    "qos": {},
    # The users who were taken out.
    "former": [],
    "nodes": {name: {**PLAIN_NODE, "groups": ["second" if name == "n2" else "first"]} for name in NODES},
}
MANNERS = st.fixed_dictionaries(
    {
        "check_first": st.sampled_from([False, False, False, True]),
        "consents": st.booleans(),
        "kill_after": model.rarely(0.4, 1.0, 2.0, 4.0),
        "outage": model.rarely(("ctl", "slurmctld"), ("ctl", "slurmdbd"), ("ctl", "mariadb"), ("n1", "slurmd")),
    }
)
CHANGES = st.one_of(
    st.tuples(st.just("slurm_conf"), model.SETTING_CHANGES),
    st.tuples(st.just("partitions"), st.tuples(st.sampled_from(model.PARTITIONS), model.PARTITION_SETTINGS)),
    st.tuples(st.just("nodes"), st.tuples(st.sampled_from(NODES), model.NODE_CHANGES)),
    st.tuples(st.just("accounts"), model.ACCOUNTS),
    st.tuples(st.just("qos"), model.QOS),
    st.tuples(st.just("former"), st.sampled_from([["bob"], ["bob"], []])),
)
POLICY = ("accounts", "qos", "former")


def edited(wanted, change):
    wanted, (kind, value) = copy.deepcopy(wanted), change
    if kind in POLICY:
        wanted[kind] = value
    elif kind == "nodes":
        wanted[kind][value[0]].update([value[1]])
    elif value[1] is None:
        wanted[kind].pop(value[0], None)
    else:
        wanted[kind][value[0]] = value[1]
    return wanted
