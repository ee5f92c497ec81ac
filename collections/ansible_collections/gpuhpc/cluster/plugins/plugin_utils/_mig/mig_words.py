"""What the variable `mig` and mig-parted's files have in common: profile names, counts, and YAML."""

from __future__ import annotations

import re
import reprlib
from collections import Counter
from collections.abc import Iterable
from typing import Any

import yaml

from ...module_utils._base.errors import ClusterError

LARGEST_TEXT = 1 << 20
MOST_SLICES = 64
PROFILE = re.compile(r"(?:mig )?(\d{1,2}c\.)?(\d{1,2}g\.\d{1,4}gb)(?:([-+.])([a-z.]{2,8}))?")
# YAML's aliases can make a small file an enormous value.
SHORT = reprlib.Repr()
SHORT.maxlevel, SHORT.maxstring = 2, 80


def shown(value: Any) -> str:
    return SHORT.repr(str(value) if isinstance(value, str) else value)


def load_yaml(where: str, text: str | bytes) -> Any:
    if len(text) > LARGEST_TEXT:
        raise ClusterError(f"{where} is over {LARGEST_TEXT >> 20} MB, which no layout needs.")
    try:
        return yaml.safe_load(text)
    except RecursionError:
        raise ClusterError(f"{where} is nested hundreds of levels deep, which no layout needs.") from None
    except (yaml.YAMLError, ValueError) as error:
        raise ClusterError(f"{where} is not valid YAML: {' '.join(str(error).split())[:300]}") from None


def profile(where: str, value: Any) -> str:
    """A profile in NVML's spelling. The GPU Operator's layout names have a dot for its plus."""
    if not isinstance(value, str) or not (match := PROFILE.fullmatch(value.strip().lower())):
        raise ClusterError(f"{where}: {shown(value)} is no MIG profile. Write it like 1g.10gb or 1g.10gb+me.")
    part, size, sign, suffix = match.groups("")
    if part:
        raise ClusterError(
            f"{where}: {value} is a part of a slice, whose memory other jobs would share. Use {size}, and "
            "slurm_gpu_shards if jobs should share it."
        )
    return size + sign.replace(".", "+") + suffix


def counts(where: str, pairs: Iterable[tuple[Any, Any]]) -> dict[str, int]:
    result: Counter[str] = Counter()
    for name, count in pairs:
        is_number = isinstance(count, (int, str)) and re.fullmatch(r"[0-9]{1,2}", str(count).strip())
        if not is_number or int(count) > MOST_SLICES:
            raise ClusterError(f"{where}: the count of {shown(name)} is {shown(count)}. Give a small whole number.")
        result[profile(where, name)] += int(count)
    return dict(+result)
