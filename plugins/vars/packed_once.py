"""Keeps the files that each of the collection's modules takes to a host."""

from __future__ import annotations

DOCUMENTATION = """
name: packed_once
short_description: Spare Ansible the search for what the collection's modules import
description:
  - In each run, Ansible parses a module and all that it imports, while the hosts wait. This keeps what it has found,
    until the module or any of the collection's module_utils changes. A module's arguments are no part of that.
  - It gives no variable. It is a plugin for variables because those are loaded before the playbook.
"""

import hashlib
import os
import pickle
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from ansible.executor import module_common
from ansible.plugins.vars import BaseVarsPlugin
from ansible.release import __version__

PLUGINS = Path(__file__).parents[2] / "collections/ansible_collections/gpuhpc/cluster/plugins"
CACHE = Path(__file__).parents[2] / ".cache" / f"modules-ansible-{__version__}"
add_imports = module_common.recursive_finder


def digest(module: bytes) -> str:
    paths = sorted((PLUGINS / "module_utils").rglob("*.py"))
    return hashlib.sha256(b"\0".join([module, *(bytes(path) + path.read_bytes() for path in paths)])).hexdigest()


def add_kept_imports(name: str, full_name: str, module: bytes, payload: ZipFile, now: Any, extensions: Any) -> Any:
    is_ours = full_name.startswith("ansible_collections.gpuhpc.cluster.")
    if not is_ours or extensions.extension_names:
        return add_imports(name, full_name, module, payload, now, extensions)
    path, sources = CACHE / full_name, digest(module)
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        kept_sources, metadata, files = pickle.loads(path.read_bytes())
        if kept_sources == sources:
            for file, content in files.items():
                payload.writestr(file, content)
            return metadata
    metadata = add_imports(name, full_name, module, payload, now, extensions)
    # The clone may be someone else's.
    with suppress(OSError):
        CACHE.mkdir(parents=True, exist_ok=True)
        staged = path.with_name(f".{os.getpid()}")
        staged.write_bytes(pickle.dumps((sources, metadata, {file: payload.read(file) for file in payload.namelist()})))
        staged.replace(path)
    return metadata


module_common.recursive_finder = add_kept_imports


class VarsModule(BaseVarsPlugin):
    is_stateless = True

    def get_vars(self, loader: Any, path: str, entities: Any) -> dict[str, Any]:
        return {}
