"""A site's InfiniBand cabling, as ibsim and the hosts' sysfs learn of it."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .sites import Host

SPINE = "spine"
PORTS = 16
# As on real hosts whose description nobody has set.
DESCRIPTION = "MT4129 ConnectX7 Mellanox Technologies"


class Cable(NamedTuple):
    host: str
    adapter: str
    switch: str
    port: int
    # The indexes of the GPUs on its PCIe switch.
    gpus: list[int]

    @property
    def node(self) -> str:
        return f"{self.host}-{self.adapter}"


def guid(name: str) -> int:
    return 0xA088C2 << 40 | zlib.crc32(name.encode()) << 8


def cables(host: Host) -> list[Cable]:
    return [
        Cable(host.name, f"mlx5_{number}", each["switch"], each["port"], each.get("gpus", []))
        for number, each in enumerate(host.adapters)
    ]


def adapter_table(host: Host) -> str:
    """For hardware.sh. ibsim gives a port the GUID after its adapter's."""
    return "".join(
        f"{each.adapter} {guid(each.node) + 1:016x} {' '.join(map(str, each.gpus))}\n" for each in cables(host)
    )


def entries(hosts: Sequence[Host]) -> Iterator[str]:
    """The switches of the GPUs' adapters meet at a spine. Any other is a subnet of its own."""
    everything = [cable for host in hosts for cable in cables(host)]
    ends = defaultdict(list)
    for number, leaf in enumerate(sorted({cable.switch for cable in everything if cable.gpus}), 1):
        ends[SPINE].append(f'[{number}] "{leaf}"[{PORTS}]')
        ends[leaf].append(f'[{PORTS}] "{SPINE}"[{number}]')
    for cable in everything:
        ends[cable.switch].append(f'[{cable.port}] "{cable.node}"[1]')
    for switch, own in ends.items():
        yield "\n".join([f"switchguid={guid(switch):#x}", f'Switch {PORTS} "{switch}"', *own])
    for cable in everything:
        head = f'caguid={guid(cable.node):#x}\nCa 1 "{cable.node}" # "{DESCRIPTION}"'
        yield f'{head}\n[1] "{cable.switch}"[{cable.port}]'


def network(hosts: Sequence[Host]) -> str:
    return "".join(f"{entry}\n\n" for entry in entries(hosts))
