"""`make bench`: starts each part's hosts, and fails if a target is missed."""

import tempfile
from collections.abc import Collection
from pathlib import Path

from . import commands, hosts
from .benchmarks import fabric, growth, job_check, made_up_site, nvlink, records, rehearsal, reruns, scale, usage
from .commands import LabError


def build_demo() -> None:
    hosts.up(reruns.SITE)
    commands.playbook(reruns.INVENTORY, "site.yml", {})


def at_scale() -> list[str]:
    build_demo()
    with tempfile.TemporaryDirectory() as folder:
        recording = made_up_site.record(Path(folder))
    hosts.down()
    return scale.measure(recording)


def on_demo() -> list[str]:
    build_demo()
    return reruns.measure() + records.measure()


def of_fabric() -> list[str]:
    build_demo()
    return fabric.measure()


def on_fleet() -> list[str]:
    hosts.up(growth.SITE)
    return growth.measure()


def with_long_queue() -> list[str]:
    hosts.up(rehearsal.SITE, built=True)
    return rehearsal.measure()


def around_a_job() -> list[str]:
    hosts.up(job_check.SITE, built=True)
    return job_check.measure()


def of_usage() -> list[str]:
    hosts.up(usage.SITE, built=True)
    return usage.measure()


PARTS = {
    "demo": on_demo,
    "scale": at_scale,
    "fleet": on_fleet,
    "fabric": of_fabric,
    "nvlink": nvlink.run,
    "rehearsal": with_long_queue,
    "job-check": around_a_job,
    "usage": of_usage,
}


def run(parts: Collection[str]) -> None:
    if unknown := [part for part in parts if part not in PARTS]:
        raise LabError(f"the benchmark has no part {unknown[0]}. Choose from {', '.join(PARTS)}.")
    try:
        missed = [target for part in parts or PARTS for target in PARTS[part]()]
    finally:
        hosts.down()
    if missed:
        raise LabError(f"{'; '.join(missed)}.")
