"""A templar that evaluates each variable once. It is the one place that depends on how Ansible renders."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ansible._internal._templating._engine import TemplateEngine
from ansible._internal._templating._lazy_containers import lazify_container


class RememberingEngine(TemplateEngine):
    """Ansible wraps all variables anew for each template, and so evaluates one again at each use. This keeps the wrap.

    Lookups still get the plain variables, and may put others in their place.
    """

    plain: dict[str, Any] | None = None
    wrapped: Any = None

    def _compile_template(self, *arguments: Any) -> Callable[[Any], Any]:
        template = super()._compile_template(*arguments)
        if self.wrapped is None:
            self.wrapped = lazify_container(self.plain)
        return lambda variables: template(self.wrapped if variables is self.plain else variables)


def templar_with(variables: dict[str, Any], parent: Any) -> Any:
    templar = parent.copy_with_new_env()
    engine = templar._engine = RememberingEngine(parent._engine._loader, variables)
    # A new environment would search for each filter again.
    engine.plain, engine._environment = variables, parent._engine.environment
    return templar
