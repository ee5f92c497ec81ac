import pynvml
import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base import daemons
from ansible_collections.gpuhpc.cluster.plugins.module_utils._facts import host_gpus
from ansible_collections.gpuhpc.cluster.plugins.module_utils._gpu import nvml
from ansible_collections.gpuhpc.cluster.plugins.module_utils._host import host_system


@pytest.mark.parametrize(
    ("os_release", "family", "release"),
    [
        ('ID=debian\nVERSION_ID="13"', "Debian", "debian13"),
        ('# It\'s Ubuntu\nID=ubuntu\nID_LIKE=debian\nVERSION_ID="24.04"', "Debian", "ubuntu24.04"),
        ('ID="rocky"\nID_LIKE="rhel centos fedora"\nVERSION_ID="9.6"', "RedHat", "el9"),
        ('ID="rhel"\nID_LIKE="fedora"\nVERSION_ID="10.0"', "RedHat", "el10"),
        ('ID="amzn"\nID_LIKE="fedora"\nVERSION_ID="2023"', "other", "amzn2023"),
    ],
)
def test_operating_system(os_release, family, release):
    system = host_system.operating_system(os_release, "x86_64")
    assert (system["family"], system["release"]) == (family, release)


def test_pci_counts_nvidias_gpus_only(tmp_path):
    slots = {
        "a": "0x10de 0x030200 0x26b5",
        "audio": "0x10de 0x040300 0x22ba",
        "bmc": "0x1a03 0x030000 0x2000",
        "vm": "0x10de 0x030200 0x20b0",
    }
    for slot, values in slots.items():
        (tmp_path / slot).mkdir()
        for name, value in zip(("vendor", "class", "device"), values.split(), strict=True):
            (tmp_path / slot / name).write_text(f"{value}\n")
    (tmp_path / "vm/driver").symlink_to("../../drivers/vfio-pci")
    assert host_gpus.pci_device_ids(tmp_path) == ["26b5"]


def test_nvml_binding_agrees_with_nvidias():
    assert {
        getattr(pynvml, f"NVML_DEVICE_ARCH_{name.upper()}"): name for name in nvml.ARCHITECTURES.values()
    } == nvml.ARCHITECTURES
    assert list(nvml.Memory._fields_) == pynvml.c_nvmlMemory_t._fields_
    assert nvml.ERROR_NOT_SUPPORTED == pynvml.NVML_ERROR_NOT_SUPPORTED
    assert max(pynvml.NVML_DEVICE_NAME_V2_BUFFER_SIZE, pynvml.NVML_DEVICE_UUID_V2_BUFFER_SIZE) <= nvml.TEXT_SIZE


@pytest.mark.parametrize(
    ("active", "changed", "start", "restarts"),
    [
        ("active", [], True, False),
        ("active", ["key"], False, True),
        ("failed", [], True, True),
        ("inactive", ["key"], False, False),
    ],
)
def test_daemon_restarts_only_when_stale_or_wanted(active, changed, start, restarts):
    unit = {"ActiveState": active, "UnitFileState": "enabled", "NeedDaemonReload": "no"}
    assert ("restart" in daemons.actions(unit, changed, start)) == restarts
