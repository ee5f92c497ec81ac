"""Waits for a build that runs in the background, and shows its stage and the time so far."""

from __future__ import annotations

import shlex
import time
from contextlib import suppress
from typing import Any

from ansible.errors import AnsibleActionFail, AnsibleConnectionFailure
from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from ..plugin_utils._roles.host_calls import CallError, HostCalls

OPTIONS = {
    **{name: {"type": "str", "required": True} for name in ("jid", "title", "progress_file")},
    "timeout_seconds": {"type": "int", "required": True},
}
POLL_SECONDS = 10
REMINDER_SECONDS = 60


class ActionModule(ActionBase):
    def stage(self, path: str) -> str:
        return str(self._low_level_execute_command(f"cat {shlex.quote(path)}")["stdout"]).strip() or "starting"

    def run(self, tmp: None = None, task_vars: Any = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        options, calls = self.validate_argument_spec(OPTIONS)[1], HostCalls(self, task_vars)
        start, shown = time.monotonic(), None
        while (seconds := int(time.monotonic() - start)) < options["timeout_seconds"] + REMINDER_SECONDS:
            # The build outlasts a dropped connection.
            with suppress(AnsibleConnectionFailure):
                try:
                    if calls.run("ansible.builtin.async_status", {"jid": options["jid"]}).get("finished"):
                        calls.run("ansible.builtin.async_status", {"jid": options["jid"], "mode": "cleanup"})
                        return {"changed": True}
                except CallError as error:
                    return error.result
                if (now := (self.stage(options["progress_file"]), seconds // REMINDER_SECONDS)) != shown:
                    elapsed = f"{seconds // 60}:{seconds % 60:02}"
                    Display().display(
                        f"{task_vars['inventory_hostname']}: {options['title']}: {now[0]}, {elapsed} so far"
                    )
                    shown = now
            time.sleep(POLL_SECONDS)
        raise AnsibleActionFail("The build did not end in time. Raise build_store_timeout_seconds.")
