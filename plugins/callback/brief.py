"""Ansible's default output, without the lines that say nothing happened."""

from __future__ import annotations

DOCUMENTATION = """
name: brief
type: stdout
short_description: The default output, less the tasks that changed nothing and said nothing
description:
  - With C(-v), it prints all that the default does.
extends_documentation_fragment:
  - default_callback
  - result_format_callback
"""

from typing import Any

from ansible.plugins.callback import default


class CallbackModule(default.CallbackModule):
    CALLBACK_NAME = "brief"

    def is_silent(self, result: Any) -> bool:
        return not (self._display.verbosity or result.is_changed() or self._run_is_verbose(result))

    def v2_runner_on_ok(self, result: Any) -> None:
        if self.is_silent(result):
            self._handle_warnings_and_exception(result)
        else:
            super().v2_runner_on_ok(result)

    def v2_runner_item_on_ok(self, result: Any) -> None:
        if self.is_silent(result):
            self._handle_warnings_and_exception(result)
        else:
            super().v2_runner_item_on_ok(result)

    def v2_playbook_on_include(self, included_file: Any) -> None:
        if self._display.verbosity:
            super().v2_playbook_on_include(included_file)
