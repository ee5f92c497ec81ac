"""Holds a host's variables against the argument specs of all roles, before any role has run."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError, AnsibleUndefinedVariable
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from .typed_numbers import Sources

ROLES = Path(__file__).parents[3] / "roles"
SHARED_PRIVATE_VARIABLES = ("_slurm_build_known_checksums", "_slurm_build_nvml_release", "_mpich_known_checksums")


class RoleSettings:
    def __init__(self, loader: Any) -> None:
        self.sources = Sources(loader)
        self.options: dict[str, Any] = {}
        for path in sorted(ROLES.glob("*/meta/argument_specs.yml")):
            self.options.update(
                loader.load_from_file(str(path), unsafe=True)["argument_specs"]["main"].get("options", {})
            )
        self.defaults = {name: option.get("default") for name, option in self.options.items()}
        for role in ("slurm_build", "mpich"):
            private = loader.load_from_file(str(ROLES / role / "vars/main.yml"))
            self.defaults.update({name[1:]: private[name] for name in SHARED_PRIVATE_VARIABLES if name in private})

    def convert(self, name: str, value: Any) -> Any:
        """The value in its variable's type. Raises ValueError with a message for the admin."""
        option = self.options[name]
        if value is None:
            raise ValueError(f"{name} is set to nothing. Give it a value, or remove it.")
        if problems := list(self.sources.problems(name, value, is_text=option["type"] in ("str", "path"))):
            raise ValueError(" ".join(problems))
        if option["type"] == "list" and isinstance(value, str):
            value = [item.strip() for item in value.split(",") if item.strip()]
        result = ArgumentSpecValidator({name: option}).validate({name: value})
        # Ansible would turn a list into its printed form, and 24.10 into "24.1".
        if result.error_messages or (option["type"] in ("str", "path") and not isinstance(value, (str, int))):
            shown = "invalid" if name.endswith(("_key", "_password", "_webhook", "_mail_to")) else f"{value!r:.80}"
            expected = {"bool": "true or false", "int": "a whole number", "dict": "a dict", "list": "a list"}
            wanted = ", ".join(map(str, option.get("choices", []))) or expected.get(option["type"], "text, in quotes")
            raise ValueError(f"{name} is {shown}. Set it to {'one of ' if 'choices' in option else ''}{wanted}.")
        return result.validated_parameters[name]

    def of_host(
        self, variables: Mapping[str, Any], kept: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Any], list[str]]:
        """A host's settings, and their errors. `kept` has what the cluster was built with."""
        settings = {**self.defaults, **(kept or {})}
        # Text pasted from a web page can hold a no-break space, which YAML takes for a part of the name.
        errors = [
            f"the variable {name!a:.80} has stray characters in its name. Type that line again."
            for name in variables
            if name not in self.options and re.split(r"\W", str(name))[0] in self.options
        ]
        for name in self.options.keys() & variables.keys():
            try:
                settings[name] = self.convert(name, variables[name])
            except AnsibleUndefinedVariable:
                # It may build on a role's default, which exists only once that role runs and checks it.
                continue
            except ValueError as error:
                errors.append(str(error))
            except AnsibleError as error:
                errors.append(f"{name} cannot be read: {error.message}")
        settings["common_slurm_gid"] = settings["common_slurm_gid"] or settings["common_slurm_uid"]
        return settings, sorted(errors)
