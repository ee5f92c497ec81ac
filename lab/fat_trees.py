"""Made-up InfiniBand fabrics with rails, as ibnetdiscover would list them."""

from collections import defaultdict
from typing import NamedTuple

SPINES = 2
FIRST_LEAF, FIRST_SPINE, FIRST_CORE = 0xA << 60, 0xB << 60, 0xC << 60


class FatTree(NamedTuple):
    nodes: int
    # A unit's nodes share one leaf on each rail.
    nodes_per_unit: int = 32
    rails: int = 4
    # A pod's units share their spines.
    units_per_pod: int = 8

    def guid(self, node: int, rail: int) -> int:
        return (node + 1) * 256 + rail

    def unit(self, node: int) -> int:
        return node // self.nodes_per_unit

    def cables(self) -> dict[int, list[int]]:
        """What each switch is cabled to."""
        ends: dict[int, list[int]] = defaultdict(list)
        for node in range(self.nodes):
            for rail in range(self.rails):
                ends[FIRST_LEAF + self.unit(node) * self.rails + rail].append(self.guid(node, rail))
        links = [
            (leaf, FIRST_SPINE + (leaf - FIRST_LEAF) // self.rails // self.units_per_pod * SPINES + spine)
            for leaf in ends
            for spine in range(SPINES)
        ]
        for lower, upper in [*links, *((spine, FIRST_CORE) for spine in sorted({spine for _leaf, spine in links}))]:
            ends[lower].append(upper)
            ends[upper].append(lower)
        return ends

    def listing(self) -> str:
        """All adapters describe themselves alike, as they do until someone sets a description."""
        lines = []
        for switch, ends in self.cables().items():
            lines.append(f'\nSwitch\t64 "S-{switch:016x}"\t\t# "switch {switch:x}" base port 0 lid 1 lmc 0')
            lines += [
                f'[{port}]\t"S-{end:016x}"[1]\t\t# "switch {end:x}" lid 1 4xNDR'
                if end >= FIRST_LEAF
                else f'[{port}]\t"H-{end:016x}"[1]({end:x}) \t\t# "localhost mlx5_0" lid 2 4xNDR'
                for port, end in enumerate(ends, 1)
            ]
        return "\n".join(lines) + "\n"

    def ports(self, node: int) -> list[dict[str, object]]:
        """As the node itself finds them."""
        alike = {"port": 1, "is_infiniband": True, "is_rail": True, "gbps": 400}
        return [
            {**alike, "adapter": f"mlx5_{rail}", "guid": f"{self.guid(node, rail):016x}"} for rail in range(self.rails)
        ]
