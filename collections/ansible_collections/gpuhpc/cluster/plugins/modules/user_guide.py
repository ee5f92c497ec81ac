#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: user_guide
short_description: Write the users' guide and the login banner
description:
  - Writes guide.md and guide.html, and the banner in /etc/motd.d. It lists the modules that this host has.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Writes nothing., support: full}
  diff_mode: {description: Shows the files., support: full}
options:
  facts: {description: From M(gpuhpc.cluster.guide_facts)., type: dict, required: true}
  title: {description: By default the cluster's name., type: str, default: ""}
  notes: {description: Plain text for the top of the guide., type: str, default: ""}
  folder: {description: Where the guide goes., type: path, required: true}
  module_folders: {description: Folders of module files., type: list, elements: path, default: []}
  work_folder: {description: Named in the guide if it exists., type: path, default: /work}
"""

EXAMPLES = """
- name: Write the guide
  gpuhpc.cluster.user_guide:
    facts: "{{ described.cluster }}"
    folder: /var/www/html
"""

RETURN = ""

import os
import re
from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.file_set import FileSet
from ..module_utils._base.module_main import finish
from ..module_utils._base.runner import is_installed
from ..module_utils._guide import guide_content, guide_html, guide_text

BANNER = Path("/etc/motd.d/gpuhpc")


def modules_in(folder: Path) -> list[str]:
    """A name that starts with a dot is hidden, and `default` only points at another."""
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != "default")
    names = (str(path.relative_to(folder)).removesuffix(".lua") for path in paths)
    return sorted(name for name in names if re.fullmatch(r"\w[\w.+-]*(/\w[\w.+-]*)*", name, re.ASCII))


def converge(module: Any) -> dict[str, Any]:
    options = module.params
    folder, work = Path(options["folder"]), Path(options["work_folder"])
    modules = [name for each in reversed(options["module_folders"]) for name in modules_in(Path(each))]
    site = guide_content.Site(
        options["facts"],
        options["title"] or options["facts"]["name"],
        options["notes"],
        list(dict.fromkeys(modules)),
        str(work) if work.is_dir() else None,
        is_installed("apptainer"),
    )
    guide = guide_content.guide(site)
    files = FileSet(
        {
            folder / "guide.md": guide_text.markdown(guide),
            folder / "guide.html": guide_html.page(site.title, guide),
            BANNER: guide_text.plain(guide_content.banner(site, f"{folder}/guide.md, or guide.html beside it")),
        }
    )
    if not module.check_mode:
        # Whatever root's is, users must be able to enter the folders.
        os.umask(0o022)
        files.install()
    return {"changed": bool(files.after), "diff": files.diff()}


def main() -> None:
    options = {
        "facts": {"type": "dict", "required": True},
        "title": {"type": "str", "default": ""},
        "notes": {"type": "str", "default": ""},
        "folder": {"type": "path", "required": True},
        "module_folders": {"type": "list", "elements": "path", "default": []},
        "work_folder": {"type": "path", "default": "/work"},
    }
    finish(AnsibleModule(options, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
