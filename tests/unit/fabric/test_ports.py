import ctypes
import json
import struct

import pynvml
import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._fabric import (
    adapters,
    gpu_direct,
    neighbours,
    node_ports,
    pair_rounds,
    rails,
)
from ansible_collections.gpuhpc.cluster.plugins.module_utils._gpu import nvlink_domain
from ansible_collections.gpuhpc.cluster.plugins.module_utils._health import lasting, port_faults
from hypothesis import given
from hypothesis import strategies as st

SWITCH = "devices/pci0000:00/0000:00:01.0/0000:01:00.0"
GPU, NEAR = f"{SWITCH}/0000:02:00.0/0000:03:00.0", f"{SWITCH}/0000:02:01.0/0000:04:00.0"
FAR = "devices/pci0000:80/0000:80:01.0/0000:81:00.0"
UP = {"link_layer": "InfiniBand", "rate": "400 Gb/sec (4X NDR)", "phys_state": "5: LinkUp", "state": "4: ACTIVE"}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"{text}\n")


def add_adapter(sys, number, device, **changes):
    folder = sys / f"class/infiniband/mlx5_{number}"
    write(folder / "ports/1", {**UP, "gids/0": f"fe80:0000:0000:0000:0000:0000:0000:000{number}", **changes})
    (sys / device).mkdir(parents=True, exist_ok=True)
    (folder / "device").symlink_to(sys / device)
    return folder


def test_rail_is_the_adapter_near_a_gpu_and_spares_and_nvswitch_bridges_are_left_out(tmp_path):
    add_adapter(tmp_path, 0, FAR)
    add_adapter(tmp_path, 1, NEAR)
    add_adapter(tmp_path, 2, NEAR, phys_state="2: Polling")
    write(add_adapter(tmp_path, 3, f"{SWITCH}/0000:02:02.0"), {"device/vpd": "SMDL=SW_MNG"})
    looks = node_ports.in_use([], tmp_path)
    assert [look.port["adapter"] for look in looks] == ["mlx5_0", "mlx5_1"]
    assert [look.port["adapter"] for look in rails.among(looks, [tmp_path / GPU])] == ["mlx5_1"]


@pytest.mark.parametrize(
    ("changes", "trouble"),
    [
        ({"phys_state": "2: Polling", "state": "1: DOWN"}, "is down"),
        ({"rate": "100 Gb/sec (1X NDR)"}, "runs at 100 of 400 Gb/s"),
        ({"counters/link_downed": 8}, "is flapping"),
        ({"counters/symbol_error": 900}, "counts errors"),
        ({"counters/link_downed": 6, "counters/symbol_error": 0}, None),
        ({"state": "2: INIT"}, None),
    ],
)
def test_fault_names_the_switch_and_its_port(tmp_path, monkeypatch, changes, trouble):
    monkeypatch.setattr(lasting, "FOLDER", tmp_path / "run")
    folder = add_adapter(tmp_path, 0, NEAR, **{"counters/link_downed": 5, "counters/symbol_error": 500})
    ports = [{**next(adapters.rdma_ports(tmp_path)).port, "switch": "a1", "switch_name": "leaf", "switch_port": "7"}]
    assert port_faults.faults(ports, True, tmp_path) == []
    write(folder / "ports/1", changes)
    found = [fault[1] for fault in port_faults.faults(ports, True, tmp_path)]
    assert found == ([f"mlx5_0 port 1 (to leaf port 7) {trouble}"] if trouble else [])


@pytest.mark.parametrize(("flags", "control", "count"), [("fpu", 0x1D, 1), ("fpu", 0x01, 0), ("hypervisor", 0x1D, 0)])
def test_acs_between_a_gpu_and_its_adapter(tmp_path, flags, control, count):
    add_adapter(tmp_path, 0, NEAR)
    # Another capability comes first, and points to ACS.
    capabilities = struct.pack("<8H", 0x0001, 0x108 << 4, 0, 0, 0x000D, 0, 0x1F, control)
    (tmp_path / NEAR).with_name("config").write_bytes(bytes(0x100) + capabilities)
    write(tmp_path / "proc", {"cpuinfo": f"flags\t: {flags}", "sys/kernel/osrelease": "6.1.0-9"})
    found = gpu_direct.obstacles([tmp_path / GPU], list(adapters.rdma_ports(tmp_path)), tmp_path)
    assert [text.startswith("PCIe ACS on 0000:02:01.0 ") for text in found] == [True] * count


def test_dma_buf_needs_open_modules_and_a_kernel_that_has_it(tmp_path):
    write(tmp_path / "proc", {"driver/nvidia/version": "NVIDIA UNIX Kernel Module", "sys/kernel/osrelease": "5.4.0"})
    fixes = [text.rpartition(". ")[2] for text in gpu_direct.obstacles([], [], tmp_path)]
    assert fixes == ["Set nvidia_driver_modules to open", "Boot a newer kernel"]


def test_lldp_takes_one_switch_for_each_interface():
    def heard(interface, name, kind="Bridge"):
        chassis = {"id": [{"value": name}], "name": [{"value": name}], "capability": [{"type": kind, "enabled": True}]}
        port = {"id": [{"type": "mac", "value": "aa"}], "descr": [{"value": "swp1\n#"}]}
        return {"name": interface, "chassis": [chassis], "port": [port]}

    entries = [heard("eth0", "tor"), heard("eth0", "peer", "Station"), heard("eth1", "a"), heard("eth1", "b")]
    assert neighbours.parse_lldp(json.dumps({"lldp": [{"interface": entries}]})) == {
        "eth0": {"switch": "tor", "switch_name": "tor", "switch_port": "swp1"}
    }


@given(st.integers(3, 200), st.data(), st.sampled_from([0, 3]))
def test_slow_node_is_named_in_two_rounds(count, data, slow_rate):
    names = [f"n{number}" for number in range(count)]
    slow = data.draw(st.sets(st.sampled_from(names), max_size=max(1, count // 4)))

    def measure(lists):
        busy = [name for pairs in lists for name in {name for pair in pairs for name in pair}]
        assert len(busy) == len(set(busy))
        return {pair: slow_rate if slow & set(pair) else 10 for pairs in lists for pair in pairs}

    rounds = pair_rounds.run(names, measure, 70)
    assert len(rounds) <= 2
    assert pair_rounds.slow_nodes({pair: rate for each in rounds for pair, rate in each.items()}, 70).keys() == slow


def test_fabric_info_is_laid_out_as_nvidia_has_it():
    ours, theirs = nvlink_domain.FabricInfo, pynvml.c_nvmlGpuFabricInfo_v2_t
    assert (pynvml.nvmlGpuFabricInfo_v2, ctypes.sizeof(theirs)) == (nvlink_domain.VERSION, ctypes.sizeof(ours))
    assert [getattr(ours, name).offset for name, _kind in ours._fields_] == [
        getattr(theirs, name).offset for name, _kind in theirs._fields_
    ]
