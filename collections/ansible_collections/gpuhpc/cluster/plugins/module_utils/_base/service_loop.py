"""The loop of a service that must outlast a stopped controller, and a host that is not set up yet."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable

from .errors import ClusterError


def forever(step: Callable[[], None], seconds: float) -> None:
    complaint = ""
    while True:
        try:
            step()
            complaint = ""
        except (ClusterError, OSError) as error:
            if str(error) != complaint:
                sys.stderr.write(f"{error}\n")
            complaint = str(error)
        time.sleep(seconds)
