"""The shell that every module shares."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

from .errors import ClusterError


def finish(module: Any, work: Callable[[Any], dict[str, Any]]) -> None:
    """Reports what `work` returns, or its ClusterError or a full disk without a traceback."""
    # Users must be able to read what is installed, whatever sudo's umask is. Secrets get their mode explicitly.
    os.umask(0o022)
    try:
        result = work(module)
    except ClusterError as error:
        module.fail_json(msg=str(error), **error.details)
        return
    except OSError as error:
        module.fail_json(msg=f"{error}. Repair that on the host, and run again.")
        return
    for warning in result.pop("warnings", []):
        module.warn(warning)
    module.exit_json(**result)
