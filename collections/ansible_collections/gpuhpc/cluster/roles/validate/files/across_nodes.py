"""Runs as each task of a validation job that spans nodes. It prints `done`, or fails with the reason."""

from __future__ import annotations

import ctypes
import os
import socket
import sys
import time

PATIENCE_SECONDS = 20
# pmix_proc_t is a name of 256 bytes and a rank.
PROC_BYTES = 260


def pmix() -> None:
    """As Open MPI starts: each task joins, and waits for all others."""
    library = ctypes.CDLL("libpmix.so.2")
    calls = {
        "PMIx_Init": (ctypes.create_string_buffer(PROC_BYTES), None, ctypes.c_size_t(0)),
        "PMIx_Fence": (None, ctypes.c_size_t(0), None, ctypes.c_size_t(0)),
        "PMIx_Finalize": (None, ctypes.c_size_t(0)),
    }
    for name, arguments in calls.items():
        if status := getattr(library, name)(*arguments):
            sys.exit(f"{name} gave {status} on {os.environ['SLURMD_NODENAME']}.")


def ports(port: str, *names: str) -> None:
    """As torchrun does: each node calls the next by its name."""
    own = os.environ["SLURMD_NODENAME"]
    peer = names[(names.index(own) + 1) % len(names)]
    deadline = time.monotonic() + PATIENCE_SECONDS
    with socket.create_server((own, int(port))) as server:
        while True:
            try:
                socket.create_connection((peer, int(port)), timeout=5).close()
                break
            except OSError as error:
                if time.monotonic() > deadline:
                    sys.exit(f"{own} cannot reach port {port} of {peer} ({error}). Allow all TCP among the nodes.")
                time.sleep(0.5)
        server.settimeout(PATIENCE_SECONDS)
        try:
            server.accept()[0].close()
        except OSError:
            sys.exit(f"No call reached {own}.")


if __name__ == "__main__":
    if sys.argv[1] == "pmix":
        pmix()
    else:
        ports(*sys.argv[2:])
    print("done")
