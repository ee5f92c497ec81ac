from __future__ import annotations

DOCUMENTATION = """
name: rendered
short_description: Render a template of the calling role
description:
  - Internal to the collection's roles. Unlike P(ansible.builtin.template#lookup), it does not copy every variable.
author: The gpuhpc developers (!UNKNOWN)
options:
  _terms:
    description: The names of the templates.
    required: true
"""

EXAMPLES = """
content: "{{ lookup('gpuhpc.cluster.rendered', 'gres.conf.j2') }}"
"""

RETURN = """
_raw:
  description: The text of each template.
  type: list
  elements: str
"""

from pathlib import Path
from typing import Any

from ansible.plugins.lookup import LookupBase

from ..plugin_utils._roles.scope import rendered


class LookupModule(LookupBase):
    def run(self, terms: list[str], variables: Any = None, **kwargs: Any) -> list[str]:
        paths = (Path(self.find_file_in_search_path(variables, "templates", name)) for name in terms)
        return [rendered(self._templar, path).decode() for path in paths]
