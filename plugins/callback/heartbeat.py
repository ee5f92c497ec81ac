"""Says what a silent run is waiting for."""

from __future__ import annotations

DOCUMENTATION = """
name: heartbeat
type: aggregate
short_description: Name the task and the hosts that a run waits for, every 45 seconds
description:
  - It says nothing while tasks end sooner.
"""

import threading
import time
from typing import Any

from ansible.plugins.callback import CallbackBase
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base import listing

SILENT_SECONDS, POLL_SECONDS = 45, 5
MOST_HOSTS_NAMED = 5


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "heartbeat"
    CALLBACK_NEEDS_ENABLED = False

    def __init__(self) -> None:
        super().__init__()
        self.task, self.task_start = "", time.monotonic()
        self.hosts: set[str] = set()
        self.has_ended = threading.Event()

    def beat(self) -> None:
        while not self.has_ended.wait(POLL_SECONDS):
            seconds, hosts = int(time.monotonic() - self.task_start), sorted(self.hosts.copy())
            if hosts and seconds >= SILENT_SECONDS and seconds % SILENT_SECONDS < POLL_SECONDS:
                named = listing.first_of(hosts, MOST_HOSTS_NAMED)
                self._display.display(f"Waiting for {named}: {self.task}, {seconds // 60}:{seconds % 60:02} so far")

    def v2_playbook_on_start(self, playbook: Any) -> None:
        self.has_ended = threading.Event()
        threading.Thread(target=self.beat, daemon=True).start()

    def v2_playbook_on_task_start(self, task: Any, is_conditional: bool) -> None:
        self.task, self.task_start, self.hosts = task.name, time.monotonic(), set()

    def v2_runner_on_start(self, host: Any, task: Any) -> None:
        self.hosts.add(host.name)

    def end(self, result: Any) -> None:
        self.hosts.discard(result.host.name)

    def v2_runner_on_ok(self, result: Any) -> None:
        self.end(result)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        self.end(result)

    def v2_runner_on_skipped(self, result: Any) -> None:
        self.end(result)

    def v2_runner_on_unreachable(self, result: Any) -> None:
        self.end(result)

    def v2_playbook_on_stats(self, stats: Any) -> None:
        self.has_ended.set()
