"""Where the lab reads and writes. It writes nothing inside the checkout."""

import os
from pathlib import Path

LAB = Path(__file__).resolve().parent
REPO = LAB.parent

CACHE = Path(os.environ.get("GPUHPC_CACHE", Path.home() / ".cache" / "gpuhpc"))
MIRROR_FILES = CACHE / "mirror"
BUILDS = CACHE / "builds"
NVML_HEADERS = CACHE / "nvml"
TOOLS = CACHE / "tools"
SNAPSHOTS = CACHE / "snapshots"
LOGS = CACHE / "logs"

# Labs with different names run side by side.
NAME = os.environ.get("LAB_NAME", "")
SUFFIX = NAME and f"-{NAME}"
RUNNING = CACHE / f"running{SUFFIX}"
SSH_KEY = RUNNING / "id_ed25519"
OVERLAY = RUNNING / "overlay.json"
SITE = RUNNING / "site"
LEFT_OUT = RUNNING / "left-out"
