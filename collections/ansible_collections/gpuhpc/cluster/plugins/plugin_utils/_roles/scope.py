"""Evaluates a declaration with one host's variables."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ansible._internal._datatag._tags import Origin
from ansible.template import trust_as_template

from ...module_utils._base.errors import ClusterError
from ...module_utils._base.installed_files import fingerprint
from .._builds import node_zipapp
from . import lazy_variables
from .declarations import NODE_PROGRAM, PREFIX, Declaration, Part, destination


@dataclass(frozen=True)
class File:
    path: str
    content: bytes
    mode: str = "0644"
    owner: str = "root"
    group: str = "root"
    secret: bool = False

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.content, int(self.mode, 8), self.owner, self.group)


def template_in(path: Path, text: str) -> Any:
    """With its file, which Ansible's errors then name."""
    return trust_as_template(Origin(path=str(path)).tag(text))


def rendered(templar: Any, path: Path) -> bytes:
    """Renders a template. The template lookup would copy every variable for each file."""
    result = templar.template(template_in(path, path.read_text("utf-8")), escape_backslashes=False)
    return b"" if result is None else str(result).encode()


class Scope:
    def __init__(self, declaration: Declaration, templar: Any, variables: Mapping[str, Any]) -> None:
        self.declaration, self.parent_templar, self.variables = declaration, templar, dict(variables)

    @cached_property
    def templar(self) -> Any:
        return lazy_variables.templar_with(self.variables, self.parent_templar)

    @classmethod
    def from_outside(cls, declaration: Declaration, loader: Any, templar: Any, variables: Mapping[str, Any]) -> Scope:
        """A role's scope, with its own defaults and variables.

        For a task of another role, which finds neither this one's templates nor, in some plays, its variables.
        """
        own: dict[str, Any] = {}
        if PREFIX + declaration.role not in variables.get("ansible_role_names", []):
            for path in filter(Path.exists, (declaration.folder / kind / "main.yml" for kind in ("defaults", "vars"))):
                own |= loader.load_from_file(str(path), cache="none", unsafe=True, trusted_as_template=True)
        return cls(declaration, templar, {**own, **variables, "ansible_search_path": [str(declaration.folder)]})

    def given(self, **values: Any) -> Scope:
        return Scope(self.declaration, self.parent_templar, {**self.variables, **values})

    def register(self, name: str, value: Any) -> None:
        self.variables[name] = value
        # Other variables may follow from this one.
        vars(self).pop("templar", None)

    def settle_values(self) -> None:
        """Evaluates these once for all, so that they outlast a register and reach the scopes made from this one."""
        for name, value in self.declaration.survey.get("values", {}).items():
            self.register(name, self.value(value))

    def value(self, template: Any) -> Any:
        return self.templar.template(template)

    def holds(self, condition: Any) -> bool:
        if isinstance(condition, bool):
            return condition
        # evaluate_conditional would copy every variable each time.
        result = self.value(template_in(self.declaration.folder / "declaration.yml", f"{{{{ {condition} }}}}"))
        if not isinstance(result, bool):
            raise ClusterError(
                f"The declaration of {self.declaration.role} has `{condition}`, which is neither true nor false."
            )
        return result

    def applies(self, item: Mapping[str, Any]) -> bool:
        return "when" not in item or self.holds(item["when"])

    def each(self, item: Mapping[str, Any]) -> list[Scope]:
        return [self.given(item=value) for value in self.value(item["each"])] if "each" in item else [self]

    def file_entries(self, part: Part) -> Iterator[tuple[str, Mapping[str, Any], Scope]]:
        """Each path that the part may write, before any condition is asked."""
        for entry in part.get("files", []):
            for scope in self.each(entry):
                yield destination(scope.value(entry["dest"]), entry), entry, scope

    def paths(self, part: Part) -> list[str]:
        return [
            *(path for path, _entry, _scope in self.file_entries(part)),
            *([NODE_PROGRAM] if part.get("node_program") else []),
        ]

    def content(self, entry: Mapping[str, Any]) -> bytes:
        if "copy" in entry:
            return bytes((self.declaration.folder / "files" / entry["copy"]).read_bytes())
        if "src" in entry:
            return rendered(self.templar, self.declaration.folder / "templates" / entry["src"])
        return str(self.value(entry["content"])).encode()

    def files(self, part: Part) -> Iterator[File]:
        if part.get("node_program"):
            yield File(NODE_PROGRAM, node_zipapp.content(), "0755")
        for path, entry, scope in self.file_entries(part):
            if scope.applies(entry):
                yield File(
                    path,
                    scope.content(entry),
                    **{key: scope.value(entry[key]) for key in ("mode", "owner", "group", "secret") if key in entry},
                )

    def blocks(self, part: Part) -> Iterator[dict[str, Any]]:
        """The part's blocks, as options of blockinfile. One whose condition fails is empty, and so is taken out."""
        for entry in part.get("blocks", []):
            options = self.value({key: value for key, value in entry.items() if key not in ("src", "content", "when")})
            yield {**options, "block": self.content(entry).decode() if self.applies(entry) else ""}

    def units(self, part: Part) -> list[dict[str, Any]]:
        return [{"files": [], **unit} for unit in self.value(part.get("units", []))]
