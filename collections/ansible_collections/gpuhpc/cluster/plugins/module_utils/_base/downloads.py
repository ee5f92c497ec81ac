"""Fetches a file, through Ansible's own client so that proxies work as for its modules."""

from __future__ import annotations

import shutil
from http.client import HTTPException
from pathlib import Path

from ansible.module_utils.urls import open_url

from .errors import ClusterError


def download(address: str, path: Path) -> Path:
    """`address` may also be a path on this host."""
    url = address if "://" in address else Path(address).absolute().as_uri()
    try:
        with open_url(url, timeout=60) as response, path.open("wb") as file:
            shutil.copyfileobj(response, file)
    except (OSError, HTTPException) as error:
        raise ClusterError(f"Cannot download {url}: {error}. Check the version, the mirror and any proxy.") from None
    return path
