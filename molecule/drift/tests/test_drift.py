"""Each declared item is damaged in turn, and the next run repairs it. The list comes from the declarations."""

import damages
import declared_items
import pytest
from support import playbook, ran_roles, snapshot

INVENTORY = "molecule/drift/inventory"
ITEMS = declared_items.of(INVENTORY)
# The scenarios `fabric`, `two-controllers` and `directory` damage these roles' procedures.
ELSEWHERE = {"fabric", "imex", "nccl", "failover", "directory", "slurm_rest", "daily_backup"}


def test_list_has_every_kind():
    assert {kind for kind, _name in ITEMS} == {"package", "file", "absent", "block", "unit", "procedure"}
    known = {name for name in damages.PROCEDURES.keys() | damages.ONLY_READ if name.split(",")[0] not in ELSEWHERE}
    assert {name for kind, name in ITEMS if kind == "procedure"} == known


@pytest.mark.parametrize(("kind", "name"), damages.possible(ITEMS))
def test_damage_is_repaired(kind, name):
    damages.assert_repaired(INVENTORY, ITEMS[kind, name], kind, name)


def test_forced_run_changes_nothing_after_a_run_that_found_nothing_to_do():
    quick = playbook(INVENTORY, "site.yml", "-v")
    assert (quick.status, quick.total("changed"), ran_roles(quick)) == (0, 0, False)
    before = snapshot()
    full = playbook(INVENTORY, "site.yml", "-v", common_full_run=True)
    assert (full.status, full.total("changed"), ran_roles(full)) == (0, 0, True)
    assert sorted(snapshot() ^ before) == []
