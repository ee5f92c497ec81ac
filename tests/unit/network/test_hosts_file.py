import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._network.hosts_file import BEGIN, END, MOVED, updated


@pytest.mark.parametrize(
    ("line", "result"),
    [
        ("127.0.1.1\tn1.example.org n1", f"10.0.0.1 n1.example.org n1 {MOVED}"),
        ("127.0.0.1 localhost n1", f"127.0.0.1 localhost\n10.0.0.1 n1 {MOVED}"),
        ("::1 n1 ip6-localhost", f"::1 ip6-localhost\n10.0.0.1 n1 {MOVED}"),
        (f"10.9.9.9 n1 {MOVED}", f"10.0.0.1 n1 {MOVED}"),
        ("127.0.0.1 localhost n10 # n1", None),
        ("192.168.0.1 n1", None),
        ("# 127.0.1.1 n1\n", None),
    ],
)
def test_own_name_leaves_loopback_and_other_lines_stay(line, result):
    once = updated(f"{line}\n", [], "10.0.0.1", ["n1", "localhost"])
    assert once == f"{result or line}\n"
    assert updated(once, [], "10.0.0.1", ["n1"]) == once


def test_block_is_replaced_and_a_lone_host_keeps_loopback():
    text = f"127.0.1.1 n1\n{BEGIN}\n10.0.0.9 gone\n{END}\n10.1.1.1 nas"
    assert updated(text, ["10.0.0.1 n1"], None, ["n1"]) == f"127.0.1.1 n1\n10.1.1.1 nas\n{BEGIN}\n10.0.0.1 n1\n{END}\n"


def test_roles_one_text_and_the_nodes_lines_give_the_same_file():
    """Otherwise each would undo the other's work."""
    lines = ["10.0.0.1 n1", "10.0.0.2 n2"]
    assert updated("", ["\n".join(lines)], None, []) == updated("", lines, None, [])
