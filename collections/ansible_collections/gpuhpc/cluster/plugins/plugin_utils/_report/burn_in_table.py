"""Holds each GPU's burn-in against that of the others of its model."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from statistics import median
from typing import Any

from ...module_utils._base import listing

Result = Mapping[str, Any]
COLUMNS = ("host", "GPU", "model", "TFLOPS", "hottest", "verdict")


def complaints(gpu: Result, peers: Sequence[Result], percent: int, degrees: int) -> Iterator[str]:
    if "error" in gpu:
        yield f"wrong: {gpu['error'].rstrip('.')}"
        return
    counts = {"wrong_products": "rounds of products", "wrong_blocks": "blocks of memory", "ecc_errors": "ECC errors"}
    yield from (f"wrong: {gpu[key]} {what}" for key, what in counts.items() if gpu[key])
    if peers and gpu["teraflops"] * 100 < (usual := median(peer["teraflops"] for peer in peers)) * percent:
        yield f"slow: its peers reach {usual:g} TFLOPS"
    if peers and gpu["celsius"] > (usual := median(peer["celsius"] for peer in peers)) + degrees:
        yield f"hot: its peers reach {usual:g} C"
    if gpu["slowdown"]:
        yield f"{'hot' if gpu['slowdown'] == 'heat' else 'slow'}: slowed down by {gpu['slowdown']}"


def judge(results: Mapping[str, Sequence[Result]], percent: int, degrees: int) -> dict[str, Any]:
    """`results` has the GPUs of each host."""
    measured = [gpu for gpus in results.values() for gpu in gpus if "error" not in gpu]
    rows: list[Sequence[str]] = [COLUMNS]
    failures: dict[str, list[str]] = {}
    for host, gpus in results.items():
        for index, gpu in enumerate(gpus):
            peers = [each for each in measured if each["name"] == gpu["name"] and each["uuid"] != gpu["uuid"]]
            if found := "; ".join(complaints(gpu, peers, percent, degrees)):
                failures.setdefault(host, []).append(f"GPU {index} is {found}")
            figures = ("-", "-") if "error" in gpu else (f"{gpu['teraflops']:g}", f"{gpu['celsius']} C")
            rows.append(
                (host, str(index), gpu["name"], *figures, found or ("passed" if peers else "passed, without peers"))
            )
    return {
        "table": listing.table(rows),
        "failures": {host: "; ".join(found) for host, found in failures.items()},
    }
