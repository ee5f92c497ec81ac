from ansible_collections.gpuhpc.cluster.plugins.filter.hostlist import hostlist
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.hostlist import expand, ordered
from hypothesis import given, seed, settings
from strategies import name_lists
from support import host

seeded = settings(max_examples=200, deadline=None, database=None)


@seed(1)
@seeded
@given(name_lists)
def test_scontrol_expands_our_hostlist_to_the_same_names(names):
    assert host("ctl").check_output("scontrol show hostnames %s", hostlist(names)).split() == ordered(names)


@seed(2)
@seeded
@given(name_lists)
def test_we_expand_scontrols_hostlist_to_the_same_names(names):
    assert expand(host("ctl").check_output("scontrol show hostlist %s", ",".join(names))) == names
