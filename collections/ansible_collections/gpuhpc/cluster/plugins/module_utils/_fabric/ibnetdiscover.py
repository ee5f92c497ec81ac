"""Reads the listing of ibnetdiscover. Everything is known by its GUID: a description is whatever someone has set."""

from __future__ import annotations

import re
from collections import defaultdict

from .._base.record_types import Port
from .._slurm_conf.cabling import plain

NODE = re.compile(r'(Switch|Ca|Rt)\s+\d+\s+"[SHR]-([0-9a-f]{16})"(?:\s*#\s*"(.*)")?')
# A chassis gives its ports a second number, which is the one printed on it.
NUMBER = r"\[(\d+)\](?:\[ext \d+\])?"
CABLE = re.compile(rf'{NUMBER}\s*"([SHR])-([0-9a-f]{{16}})"{NUMBER}\s*(?:\(([0-9a-f]+)\))?')
# More than one, so that a leaf with a dead uplink stays in its pod.
UPLINKS_KEPT = 2


def cables(listing: str) -> dict[str, Port]:
    """By the GUID of each adapter's port, the switch port that it is cabled to."""
    ends: dict[str, Port] = {}
    neighbours = defaultdict(set)
    switch = name = ""
    for line in listing.splitlines():
        if node := NODE.match(line):
            switch, name = node[2] if node[1] == "Switch" else "", plain(node[3] or "")
        elif switch and (cable := CABLE.match(line)):
            port, kind, far_node, _far_port, guid = cable.groups()
            if kind == "S":
                neighbours[switch].add(far_node)
            elif guid:
                ends[guid.zfill(16)] = {"switch": switch, "switch_name": name, "switch_port": port}
    uplinks = {each: sorted(above)[:UPLINKS_KEPT] for each, above in neighbours.items()}
    return {guid: {**end, "uplinks": uplinks.get(end["switch"], [])} for guid, end in ends.items()}
