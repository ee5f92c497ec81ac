"""Fits a site's keys of slurm.conf together with those of ours that jobs depend on."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .._base.errors import ClusterError
from . import conf_text
from .conf_text import Settings, value_of

# Slurm takes one program for each of these, so our dispatcher of that name calls the site's.
DISPATCHED = {"TaskProlog": "task-prolog", "HealthCheckProgram": "health"}
CONSUMABLE_RESOURCE = re.compile(r"(^|,)\s*CR_(CPU|Core|Socket|Memory)(_Memory)?\s*(,|$)", re.IGNORECASE)
# What is lost where ours is removed, or overridden from an included file.
LOSSES = {
    "Prolog": "jobs get no scratch folder",
    "Epilog": "jobs' scratch is not emptied",
    "TaskProlog": "jobs learn of neither their scratch nor their network interface",
    "HealthCheckProgram": "no GPU fault drains a node",
    "TaskPlugin": "jobs can open every GPU",
}


def items(settings: Settings, key: str) -> list[str]:
    return settings.get(key.lower(), (key, []))[1]


def dispatched_programs(ours: Settings, sites: Settings) -> dict[str, str]:
    programs = {}
    for key, hook in DISPATCHED.items():
        if (program := value_of(sites, key)) and value_of(ours, key) not in (None, program):
            if not re.fullmatch(r"/[^\\,]+", program):
                raise ClusterError(f"slurm_conf: {key} is {program!r:.80}. Give the full path of one program.")
            programs[hook] = program
    return programs


def beside_ours(ours: Settings, sites: Settings) -> Settings:
    """The site's settings, with what they would otherwise push out."""
    result = dict(sites)

    def join(key: str, first: list[str], last: list[str]) -> None:
        if items(sites, key) and items(ours, key):
            values = [*first, *last]
            result.update(conf_text.settings("slurm_conf", {key: list(dict.fromkeys(values))}))

    # A job's scratch is there for the site's programs at both ends.
    join("Prolog", items(ours, "Prolog"), items(sites, "Prolog"))
    join("Epilog", items(sites, "Epilog"), items(ours, "Epilog"))
    for key, hook in DISPATCHED.items():
        if hook in dispatched_programs(ours, sites):
            del result[key.lower()]
    if not CONSUMABLE_RESOURCE.search(value_of(sites, "SelectTypeParameters") or ""):
        join("SelectTypeParameters", items(ours, "SelectTypeParameters"), items(sites, "SelectTypeParameters"))
    uses_cgroups = "cgroup" in (value_of(sites, "ProctrackType") or "cgroup")
    if uses_cgroups and not re.search("cgroup|none", value_of(sites, "TaskPlugin") or ""):
        join("TaskPlugin", ["task/cgroup"], items(sites, "TaskPlugin"))
    return result


def without_rivals(base: str, sites: Settings) -> str:
    """Drops our PropagateResourceLimitsExcept if the site has PropagateResourceLimits, which Slurm would ignore."""
    if items(sites, "PropagateResourceLimits"):
        return re.sub(r"^PropagateResourceLimitsExcept=.*\n", "", base, flags=re.MULTILINE)
    return base


def warnings(sites: Settings, included: Settings) -> Iterator[str]:
    for key, loss in LOSSES.items():
        if key.lower() in sites and not items(sites, key):
            yield f"slurm_conf removes {key}, so {loss}."
        elif key.lower() in included and key.lower() not in conf_text.REPEATING_KEYS:
            yield f"an included file overrides {key}, so it may be that {loss}. Set the key in slurm_conf instead."
