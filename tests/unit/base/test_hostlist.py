import pytest
from ansible.errors import AnsibleFilterError
from ansible_collections.gpuhpc.cluster.plugins.filter.hostlist import hostlist
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.hostlist import expand, ordered
from hypothesis import given, seed, settings
from strategies import name_lists


@pytest.mark.parametrize(
    ("names", "expression"),
    [
        ("", ""),
        ("gpu01", "gpu01"),
        ("gpu02 gpu01 cpu01 gpu02 gpu04", "cpu01,gpu[01-02,04]"),
        ("n9 n10 n11", "n[9-11]"),
        ("n099 n100", "n[099-100]"),
        ("n1 n01 n2 n", "n,n[1-2,01]"),
        ("r1n1 r1n2 r2n1", "r1n[1-2],r2n1"),
        ("n1-ib n2-ib", "n1-ib,n2-ib"),
    ],
)
def test_folds(names, expression):
    assert hostlist(names.split()) == expression


def test_range_stays_within_slurms_limit():
    assert hostlist(f"n{number}" for number in range(70000)) == "n[0-65535,65536-69999]"


@pytest.mark.parametrize("names", ["gpu01", None, ["a,b"], ["n[1-2]"], ["a b"], [""], [1], [["a"]]])
def test_refuses_what_is_no_list_of_names(names):
    with pytest.raises(AnsibleFilterError):
        hostlist(names)


@seed(0)
@settings(max_examples=300, database=None, deadline=None)
@given(name_lists)
def test_expanding_gives_the_names_back_in_order(names):
    assert expand(hostlist(names)) == ordered(names)
