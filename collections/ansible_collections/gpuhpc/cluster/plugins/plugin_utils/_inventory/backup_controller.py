"""The backup controller, as the cluster's record has it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...module_utils._base.record_types import BackupController


def for_record(
    name: str, identities: Mapping[str, Any], folder: str, recorded: BackupController | None
) -> BackupController | None:
    """A run that lacks it leaves it as it is."""
    if name not in identities:
        return recorded
    own = identities[name]
    return {"hostname": own["hostname"].partition(".")[0], "address": own["address"], "folder": folder.rstrip("/")}
