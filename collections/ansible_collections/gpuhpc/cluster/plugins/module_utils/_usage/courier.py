"""Sends a node's parts to the controller, and keeps each finished one until that has it."""

from __future__ import annotations

import threading
import time
from contextlib import suppress

from .._base import service_loop
from . import channel, parts
from .parts import Part

FOLDER = parts.SPOOL / "unsent"
SEND_SECONDS = 10
PARTS_PER_MESSAGE = 10
KEPT_SECONDS = 30 * 86400


class Courier:
    def __init__(self) -> None:
        self.is_due = threading.Event()

    def keep(self, part: Part) -> None:
        # A full disk has a check of its own.
        with suppress(OSError):
            parts.write(FOLDER / f"{part.run_name}.json", part)
        if part.is_final:
            self.is_due.set()

    def send(self) -> None:
        self.is_due.wait(SEND_SECONDS)
        self.is_due.clear()
        for path in FOLDER.glob("*.json"):
            if path.stat().st_mtime < time.time() - KEPT_SECONDS:
                path.unlink()
        # Batch by batch, so that all which an outage has left waiting is not read in vain.
        batch: list[Part] = []
        for part in parts.read_all(FOLDER):
            batch.append(part)
            if len(batch) == PARTS_PER_MESSAGE:
                self.deliver(batch)
        self.deliver(batch)

    def deliver(self, batch: list[Part]) -> None:
        if batch and channel.ask({"parts": [part.content() for part in batch]}).get("kept"):
            for part in (part for part in batch if part.is_final):
                (FOLDER / f"{part.run_name}.json").unlink()
        batch.clear()

    def start(self) -> None:
        """In a thread, so that a silent controller costs no sample."""
        threading.Thread(target=service_loop.forever, args=(self.send, 0.1), daemon=True).start()
