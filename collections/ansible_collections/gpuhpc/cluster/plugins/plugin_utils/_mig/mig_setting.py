"""Turns the variable `mig` into rules, and those into a host's plan."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ...module_utils._base.errors import ClusterError
from ...module_utils._base.fact_types import HostFacts
from ...module_utils._mig import mig_plan
from ...module_utils._mig.mig_gpus import Gpu
from ...module_utils._mig.mig_plan import Rule
from . import mig_parted, mig_words
from .mig_words import shown

FORMS = "all-disabled, all-balanced, all-PROFILE, a layout for each GPU's index, or FILE.yaml:NAME"
WHOLE = ("whole", "disabled")
MOST_GPUS = 256


def slices_by_name(word: str) -> Any:
    name = word.strip().lower().removeprefix("all-")
    if name in WHOLE:
        return {}
    if name == "enabled":
        raise ClusterError("mig: all-enabled makes no slices, and no job can use such a GPU. Name a profile.")
    return name if name == mig_plan.BALANCED else {mig_words.profile("mig", name): mig_plan.FILL}


def slices_of_gpu(value: Any) -> Any:
    if isinstance(value, str):
        return slices_by_name(value)
    if isinstance(value, Mapping):
        return mig_words.counts("mig", value.items())
    if isinstance(value, list):
        return mig_words.counts("mig", ((name, 1) for name in value))
    raise ClusterError(f"mig: a GPU's layout is {shown(value)}. Give whole, balanced, a profile, or counts by profile.")


def indexes(key: Any) -> list[int]:
    parts = [re.fullmatch(r"([0-9]{1,3})(?:-([0-9]{1,3}))?", part) for part in str(key).replace(" ", "").split(",")]
    spans = [range(int(part[1]), int(part[2] or part[1]) + 1) for part in parts if part]
    if len(spans) != len(parts) or not all(spans) or sum(map(len, spans)) > MOST_GPUS:
        raise ClusterError(f"mig: {shown(key)} is no GPU index. Write `0: {{1g.10gb: 7}}`; 2-3 and all work too.")
    return [index for span in spans for index in span]


def rules_by_gpu(layout: Mapping[Any, Any]) -> list[Rule]:
    """The rules of a layout by GPU index. A GPU that is not named follows `all`, or is whole."""
    rules: list[Rule] = [{"gpus": mig_plan.CAPABLE_GPUS, "slices": slices_of_gpu(layout.get("all", "whole"))}]
    named: set[int] = set()
    for key, value in layout.items():
        if key != "all":
            gpus = indexes(key)
            if twice := named.intersection(gpus):
                raise ClusterError(f"mig names GPU {min(twice)} twice. Keep one.")
            named.update(gpus)
            rules.append({"gpus": gpus, "slices": slices_of_gpu(value)})
    return rules


def rules(value: Any) -> list[Rule] | None:
    """The rules that the variable `mig` stands for. None leaves the GPUs as they are."""
    if isinstance(value, str):
        text = str(value).strip()
        if file := re.fullmatch(r"(.+\.(?:ya?ml|json)|[^{:]*/[^:]*)(?::\s*(.*))?", text):
            return mig_parted.rules(file[1], file[2] or "")
        if text.lower().startswith("all-"):
            return [{"gpus": mig_plan.CAPABLE_GPUS, "slices": slices_by_name(text)}]
        # Surveys and -e give a dict as text.
        value = mig_words.load_yaml("mig", text) if text.startswith("{") else text
    if value in ("", {}):
        return None
    if not isinstance(value, Mapping):
        raise ClusterError(f"mig is {shown(value)}. Set it to {FORMS}.")
    return rules_by_gpu(value)


def plan(facts: HostFacts, value: Any, strategy: str) -> dict[str, Any]:
    wanted = rules(value)
    if wanted and facts["mig"]["error"]:
        raise ClusterError(f"mig is set, but the driver does not show the GPUs' MIG state ({facts['mig']['error']}).")
    gpus = [Gpu.from_dict(each) for each in facts["mig"]["gpus"]]
    changes = mig_plan.changes(gpus, wanted) if wanted and gpus else []
    devices = mig_plan.devices_after(gpus, changes)
    if strategy == "single":
        mig_plan.check_single_strategy(devices)
    return {
        "rules": wanted if any(gpu.is_capable for gpu in gpus) else None,
        "changes": [str(change) for change in changes],
        "devices": devices,
    }
