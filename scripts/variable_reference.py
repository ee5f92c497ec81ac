"""Prints docs/reference/variables.md, from the roles' argument specs."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

ROLES = Path(__file__).parents[1] / "collections/ansible_collections/gpuhpc/cluster/roles"


def row(name: str, option: Mapping[str, Any]) -> str:
    default = f"`{json.dumps(option['default'])}`" if "default" in option else ""
    choices = ", ".join(f"`{choice}`" for choice in option.get("choices", []))
    cells = [f"`{name}`", choices or option["type"], default, option["description"]]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def lines() -> Iterator[str]:
    yield "# Variables\n\n`make reference` writes this page from the roles' argument specs."
    for path in sorted(ROLES.glob("*/meta/argument_specs.yml")):
        spec = yaml.safe_load(path.read_text())["argument_specs"]["main"]
        if spec["options"]:
            yield f"\n## {path.parts[-3]}\n\n{spec['short_description']}.\n"
            yield "| Variable | Takes | Default | Meaning |\n|---|---|---|---|"
            yield from (row(name, option) for name, option in spec["options"].items())


if __name__ == "__main__":
    sys.stdout.writelines(f"{line}\n" for line in lines())
