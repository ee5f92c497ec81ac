"""Lists what users can name in a checkout. `python interface.py CHECKOUT` prints that for a new release's pin."""

import ast
import json
import re
import sys
from pathlib import Path

import yaml

COLLECTION = "collections/ansible_collections/gpuhpc/cluster"


def documentation(path, name):
    [text] = (
        node.value.value
        for node in ast.parse(path.read_text()).body
        if isinstance(node, ast.Assign) and node.targets[0].id == name
    )
    return yaml.safe_load(text) or {}


def options(prefix, specs):
    for name, spec in specs.items():
        yield f"{prefix} {name}: {spec.get('type', 'str')}"
        yield from (f"{prefix} {name} takes {choice}" for choice in spec.get("choices", []))
        if not spec.get("required"):
            yield f"{prefix} {name} is optional"
        yield from options(f"{prefix} {name}", spec.get("suboptions", {}))


def values_of(key, tree):
    for name, value in tree.items() if isinstance(tree, dict) else enumerate(tree if isinstance(tree, list) else []):
        yield from [value] if name == key else values_of(key, value)


def roles(collection):
    for path in collection.glob("roles/*/meta/argument_specs.yml"):
        role = path.parents[1].name
        yield f"role {role}"
        yield from options(f"variable of {role}", yaml.safe_load(path.read_text())["argument_specs"]["main"]["options"])
    for path in collection.glob("roles/*/tasks/*.yml"):
        for task in values_of("ansible.builtin.set_stats", yaml.safe_load(path.read_text())):
            yield from (f"artifact {name}" for name in task["data"])


def plugins(collection):
    for path in collection.glob("plugins/modules/[!_]*.py"):
        yield f"module {path.stem}"
        yield from options(f"option of {path.stem}", documentation(path, "DOCUMENTATION").get("options", {}))
        yield from (f"result of {path.stem} {name}" for name in documentation(path, "RETURN"))
    for path in collection.glob("plugins/filter/*.py"):
        yield from (f"filter {name}" for name in re.findall(r'return {"([a-z]\w+)": \w+}', path.read_text()))


def playbooks(checkout):
    for path in (checkout / "site.yml", *checkout.glob("playbooks/*.yml"), *checkout.glob(f"{COLLECTION}/playbooks/*")):
        yield f"playbook {path.relative_to(checkout)}"
    for tags in values_of("tags", yaml.safe_load((checkout / COLLECTION / "playbooks/site.yml").read_text())):
        yield from (f"tag {tag}" for tag in tags)


def of(checkout):
    targets = re.search(r"^\.PHONY: (.*)", (checkout / "Makefile").read_text(), re.MULTILINE)[1].split()
    collection = checkout / COLLECTION
    return sorted({*roles(collection), *plugins(collection), *playbooks(checkout), *(f"make {t}" for t in targets)})


if __name__ == "__main__":
    print(json.dumps(of(Path(sys.argv[1])), indent=0))
