"""The logic of the patch to Slurm, compiled on its own."""

import subprocess
from ctypes import CDLL, POINTER, Structure, byref, c_bool, c_int, c_uint32, c_uint64

import pytest
from builders import COLLECTION
from hypothesis import given, settings
from hypothesis import strategies as st
from topologies import TOPOLOGIES, ends


class Group(Structure):
    _fields_ = (("gpus", c_uint64), ("size", c_int), ("free", c_int), ("lacks_near_cores", c_bool))


class Request(Structure):
    _fields_ = (
        *((name, c_uint64) for name in ("per_job", "per_node", "per_socket", "per_task")),
        *((name, c_uint32) for name in ("sockets_per_node", "tasks", "tasks_per_node", "min_nodes")),
    )


class Share(Structure):
    _fields_ = (("gpus", c_uint64), ("is_flexible", c_bool))


@pytest.fixture(scope="module")
def code(tmp_path_factory):
    target = tmp_path_factory.mktemp("patch") / "groups.so"
    source = COLLECTION / "roles/slurm_build/files/nvlink/nvlink_groups.c"
    subprocess.run(["cc", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "-o", target, source], check=True)
    library = CDLL(str(target))
    library.nvlink_share.restype, library.nvlink_confines.restype = Share, c_bool
    return library


def find_groups(code, links, gpus=2**64 - 1):
    count = len(links)
    rows, groups = [(c_int * count)(*row) for row in links], (Group * count)()
    found = code.nvlink_find_groups((POINTER(c_int) * count)(*rows), count, c_uint64(gpus), groups)
    return [[gpu for gpu in range(count) if group.gpus >> gpu & 1] for group in groups[:found]]


@pytest.mark.parametrize("name", TOPOLOGIES)
@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.data())
def test_groups_are_found_in_any_order_of_rows(code, name, data):
    rows, expected, _ = TOPOLOGIES[name]
    peers = ends(rows)
    order = data.draw(st.permutations(range(len(peers))))
    links = [[-1 if other == gpu else 6 * (other in peers[gpu]) for other in range(len(peers))] for gpu in order]
    groups = [sorted(order[row] for row in group) for group in find_groups(code, links)]
    assert sorted(group for group in groups if len(group) > 1) == expected
    assert sum(map(len, groups)) == len(peers)


def test_slices_and_other_types_join_no_group(code):
    links = [[-1, 4, 4, 0], [4, -1, 4, 0], [0, 0, -1, 0], [0, 0, -1, 0]]
    assert find_groups(code, links) == [[0, 1], [2], [3]]
    assert find_groups(code, links, gpus=0b1110) == [[1], [2], [3]]


@pytest.mark.parametrize(
    ("request_", "gpus", "is_flexible"),
    [
        ({"per_node": 4, "min_nodes": 2}, 4, False),
        ({"per_job": 4}, 4, False),
        ({"per_job": 7, "min_nodes": 2}, 4, True),
        ({"per_socket": 2, "sockets_per_node": 2}, 4, False),
        ({"per_task": 2}, 2, False),
        ({"per_task": 2, "tasks": 2}, 4, False),
        ({"per_task": 2, "tasks": 4, "tasks_per_node": 2, "min_nodes": 2}, 4, False),
        ({"per_task": 1, "tasks": 3, "tasks_per_node": 8}, 3, False),
        ({"per_task": 3, "min_nodes": 2}, 3, True),
    ],
)
def test_share_of_a_node(code, request_, gpus, is_flexible):
    share = code.nvlink_share(byref(Request(**request_)))
    assert (share.gpus, share.is_flexible) == (gpus, is_flexible)


@pytest.mark.parametrize(
    ("sizes", "gpus", "confines"),
    [([4, 4], 4, True), ([4, 4], 5, False), ([2, 1], 1, True), ([8], 2, False), ([1, 1], 1, False), ([4, 4], 0, False)],
)
def test_job_is_confined_only_where_there_is_a_choice_and_room(code, sizes, gpus, confines):
    groups = (Group * len(sizes))(*(Group(size=size) for size in sizes))
    assert code.nvlink_confines(groups, len(sizes), Share(gpus)) is confines


@pytest.mark.parametrize(
    ("groups", "share", "order"),
    [
        ([(4, 4), (4, 3)], Share(1), [1, 0]),
        ([(4, 4), (4, 4)], Share(4), [0, 1]),
        ([(4, 1), (4, 1)], Share(2), []),
        ([(2, 2), (1, 1)], Share(1), [1, 0]),
        ([(2, 2), (4, 2)], Share(2), [1, 0]),
        ([(4, 1), (4, 0), (4, 2), (4, 4)], Share(3, True), [3, 2, 0]),
        ([(4, 2, True), (4, 4)], Share(2), [1, 0]),
    ],
)
def test_fullest_group_with_room_comes_first(code, groups, share, order):
    array = (Group * len(groups))(*(Group(number, *group) for number, group in enumerate(groups)))
    count = code.nvlink_rank(array, len(groups), share)
    assert [group.gpus for group in array[:count]] == order
