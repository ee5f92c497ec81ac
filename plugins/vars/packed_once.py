"""Keeps the files that each of the collection's modules takes to a host."""

from __future__ import annotations

DOCUMENTATION = """
name: packed_once
short_description: Spare Ansible the search for what the collection's modules import
description:
  - In each run, Ansible parses a module and all that it imports, while the hosts wait. This keeps what it has found,
    until the module or any of the collection's module_utils changes. A module's arguments are no part of that.
  - It also spares the hosts half of the compiling of those files.
  - It gives no variable. It is a plugin for variables because those are loaded before the playbook.
"""

import hashlib
import os
import pickle
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from ansible.executor import module_common
from ansible.plugins.vars import BaseVarsPlugin
from ansible.release import __version__

PLUGINS = Path(__file__).parents[2] / "collections/ansible_collections/gpuhpc/cluster/plugins"
CACHE = Path(__file__).parents[2] / ".cache" / f"modules-ansible-{__version__}"
FIRST_FILE = "ansible/__init__.py"
# Python compiles each file of a zip twice: to learn its name, and to run it.
COMPILE_ONCE = b"""
import contextlib, functools, zipimport
with contextlib.suppress(AttributeError):
    zipimport._compile_source = functools.lru_cache(1)(zipimport._compile_source)
"""
add_imports = module_common.recursive_finder


def digest(module: bytes) -> str:
    paths = sorted((PLUGINS / "module_utils").rglob("*.py"))
    return hashlib.sha256(b"\0".join([module, *(bytes(path) + path.read_bytes() for path in paths)])).hexdigest()


def imports_of(name: str, full_name: str, module: bytes, now: Any, extensions: Any) -> tuple[Any, dict[str, bytes]]:
    path, sources = CACHE / full_name, digest(module)
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        kept_sources, metadata, files = pickle.loads(path.read_bytes())
        if kept_sources == sources:
            return metadata, files
    with ZipFile(BytesIO(), "w") as found:
        metadata = add_imports(name, full_name, module, found, now, extensions)
        files = {file: found.read(file) for file in found.namelist()}
    # The clone may be someone else's.
    with suppress(OSError):
        CACHE.mkdir(parents=True, exist_ok=True)
        staged = path.with_name(f".{os.getpid()}")
        staged.write_bytes(pickle.dumps((sources, metadata, files)))
        staged.replace(path)
    return metadata, files


def add_kept_imports(name: str, full_name: str, module: bytes, payload: ZipFile, now: Any, extensions: Any) -> Any:
    if not full_name.startswith("ansible_collections.gpuhpc.cluster.") or extensions.extension_names:
        return add_imports(name, full_name, module, payload, now, extensions)
    metadata, files = imports_of(name, full_name, module, now, extensions)
    files[FIRST_FILE] += COMPILE_ONCE
    for file, content in files.items():
        payload.writestr(file, content)
    return metadata


module_common.recursive_finder = add_kept_imports


class VarsModule(BaseVarsPlugin):
    is_stateless = True

    def get_vars(self, loader: Any, path: str, entities: Any) -> dict[str, Any]:
        return {}
