"""The module accounting_database: make the accounting database, and keep its credentials on the controller."""

from __future__ import annotations

from typing import Any

from . import database

OPTIONS: dict[str, Any] = {
    "host": {"type": "str"},
    "port": {"type": "int", "default": 3306},
    "name": {"type": "str", "required": True},
    "user": {"type": "str", "required": True},
    "password": {"type": "str", "no_log": True},
}


def apply(module: Any) -> dict[str, Any]:
    return {"changed": database.converge(**module.params, check_mode=module.check_mode)}
