"""Keeps the collection's compiled code between runs."""

from __future__ import annotations

DOCUMENTATION = """
name: compiled_once
short_description: Spare Ansible the compiling of the collection's Python and Jinja
description:
  - Ansible compiles a collection's Python at each start, and a template each time that it is used. This keeps the first
    as Python does for any other package, and the second in Jinja's own cache. Both notice a changed source.
  - The inventory's templates may hold secrets, and are not kept.
  - It gives no variable. It is a plugin for variables because those are loaded before the playbook.
"""

from contextlib import suppress
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

import jinja2
from ansible._internal._datatag._tags import Origin
from ansible._internal._templating._jinja_bits import AnsibleEnvironment
from ansible.plugins.vars import BaseVarsPlugin
from ansible.release import __version__
from ansible.utils.collection_loader._collection_finder import _AnsibleCollectionLoader

COLLECTIONS = f"{Path(__file__).parents[2] / 'collections'}/"
CACHE = Path(__file__).parents[2] / ".cache" / f"jinja-{jinja2.__version__}-ansible-{__version__}"
TEMPLATES = jinja2.FileSystemBytecodeCache(str(CACHE))
compile_template, compile_module = jinja2.Environment.compile, _AnsibleCollectionLoader.get_code


def cached_template(environment: Any, source: Any, *arguments: Any, **options: Any) -> Any:
    origin = Origin.get_tag(source)
    # What a backslash means depends on where the template is used.
    if arguments or options or not (origin and (origin.path or "").startswith(COLLECTIONS)) or "\\" in source:
        return compile_template(environment, source, *arguments, **options)
    bucket = TEMPLATES.get_bucket(environment, str(source), None, "")
    if bucket.code is None:
        bucket.code = compile_template(environment, source)
        # The clone may be someone else's.
        with suppress(OSError):
            CACHE.mkdir(parents=True, exist_ok=True)
            TEMPLATES.set_bucket(bucket)
    return bucket.code


def cached_module(loader: Any, name: str) -> Any:
    path = loader.get_filename(name) or ""
    is_ours = path.startswith(COLLECTIONS) and path.endswith(".py")
    return SourceFileLoader(name, path).get_code(name) if is_ours else compile_module(loader, name)


AnsibleEnvironment.compile = cached_template
_AnsibleCollectionLoader.get_code = cached_module


class VarsModule(BaseVarsPlugin):
    is_stateless = True

    def get_vars(self, loader: Any, path: str, entities: Any) -> dict[str, Any]:
        return {}
