"""Reads the roles' declaration.yml, and what follows from them without any host's variables."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ansible.parsing.dataloader import DataLoader

from ...module_utils._base.errors import ClusterError
from .._inventory.settings import ROLES

PREFIX = "gpuhpc.cluster."
NODE_PROGRAM = "/usr/local/sbin/gpuhpc-node"
# docs/how-to/extending.md explains each.
TOP_KEYS = {"title", "when", "uninstall", "parts", "ports", "slurm_keys", "downloads", "survey", "jobs_need"}
SURVEY_KEYS = {"shared", "values", "pending", "notices", "artifacts"}
PART_KEYS = {
    *("when", "uninstall", "says", "action", "notes", "leaves"),
    *("packages", "repositories", "version", "relatives", "node_program", "files", "absent", "blocks", "units"),
    *("module", "args", "each", "register", "stage", "check", "pending", "role", "vars", "needs_role"),
}
FILE_KEYS = {"dest", "src", "copy", "content", "mode", "owner", "group", "when", "each", "uninstall", "secret"}
UNIT_KEYS = {"name", "files", "start"}
Part = Mapping[str, Any]


@dataclass(frozen=True)
class Declaration:
    role: str
    content: Mapping[str, Any]

    @property
    def folder(self) -> Path:
        return ROLES / self.role

    @property
    def title(self) -> str:
        return str(self.content.get("title", self.role))

    @property
    def parts(self) -> Mapping[str, Part]:
        return dict(self.content.get("parts", {}))

    @property
    def survey(self) -> Mapping[str, Any]:
        return dict(self.content.get("survey", {}))

    def check_keys(self) -> None:
        """Refuses a mistyped key, which would leave something unmanaged without a word."""
        levels = [(self.content, TOP_KEYS), (self.survey, SURVEY_KEYS)]
        for part in self.parts.values():
            levels.append((part, PART_KEYS))
            levels += [(file, FILE_KEYS) for file in part.get("files", [])]
            levels += [(unit, UNIT_KEYS) for unit in part.get("units", [])]
        for found, known in levels:
            if unknown := sorted(found.keys() - known):
                raise ClusterError(
                    f"The declaration of {self.role} has the key {unknown[0]}. Use one of {', '.join(sorted(known))}."
                )


def is_declared(role: str) -> bool:
    return (ROLES / role / "declaration.yml").exists()


def parsed(path: Path) -> Any:
    # `unsafe` only spares a deep copy, which would cost more than the parsing.
    return DataLoader().load_from_file(str(path), cache="none", unsafe=True, trusted_as_template=True)


@cache
def load(role: str) -> Declaration:
    declaration = Declaration(role, parsed(ROLES / role / "declaration.yml"))
    declaration.check_keys()
    return declaration


@cache
def of_site() -> list[Declaration]:
    """The declarations of site.yml's roles, in their order."""
    entries = [entry for play in parsed(ROLES.parent / "playbooks/site.yml") for entry in play.get("roles", [])]
    names = [(entry if isinstance(entry, str) else entry["role"]).removeprefix(PREFIX) for entry in entries]
    return [load(name) for name in names if is_declared(name)]


def destination(dest: str, file: Mapping[str, Any]) -> str:
    """A file's path. A `dest` that is a folder takes the name of the template."""
    return dest + posixpath.basename(file.get("src") or file["copy"]) if dest.endswith("/") else dest


def file_patterns(declarations: list[Declaration]) -> list[str]:
    """Where the inspection looks. A file whose path starts with a variable is still kept, only slower."""
    files = (file for each in declarations for part in each.parts.values() for file in part.get("files", []))
    patterns = (re.sub(r"(\{\{.*?\}\})+", "*", destination(file["dest"], file)) for file in files)
    return sorted({NODE_PROGRAM, *(pattern for pattern in patterns if pattern.startswith("/"))})


def removable(declaration: Declaration) -> Iterator[tuple[str, str]]:
    """Each unit and file that an uninstall takes away, the last installed first."""
    for part in reversed(list(declaration.parts.values())):
        policy = part.get("uninstall", declaration.content.get("uninstall", "remove"))
        for file in part.get("files", []):
            if file.get("uninstall", policy) == "remove":
                yield "files", destination(file["dest"], file)
        if policy == "remove":
            yield from (("units", unit["name"]) for unit in part.get("units", []))
            yield from (("files", path) for path in part.get("leaves", []))


def to_uninstall(declarations: list[Declaration]) -> dict[str, list[str]]:
    result: dict[str, list[str]] = {"units": [], "files": [NODE_PROGRAM]}
    for declaration in reversed(declarations):
        for kind, name in removable(declaration):
            if "{{" in name:
                raise ClusterError(
                    f"The declaration of {declaration.role} names {name} by a variable, which an uninstall cannot "
                    "follow. Write it out, or mark it with `uninstall: keep`."
                )
            result[kind].append(str(name))
    return result
