import pytest
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._inventory import typos
from builders import ROLE_SETTINGS


@pytest.mark.parametrize(
    "typed",
    [
        "slurm_partition",
        "slurm_partitionss",
        "slrum_partitions",
        "slurm-partitions",
        "lurm_partitions",
        "Slurm_Partitions",
    ],
)
def test_slip_gets_the_right_name(typed):
    [warning] = typos.warnings([typed], ROLE_SETTINGS.options)
    assert warning == f"{typed} is no variable of gpuhpc.cluster, and is ignored. Did you mean slurm_partitions?"


def test_other_names_get_none():
    names = ["big", "slurm_parts", "slurm_roles", "_slurm_conf", "ansible_host", 7, *ROLE_SETTINGS.options]
    assert typos.warnings(names, ROLE_SETTINGS.options) == []
