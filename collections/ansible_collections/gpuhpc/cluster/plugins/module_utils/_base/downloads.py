"""Fetches a file, through Ansible's own client so that proxies work as for its modules."""

from __future__ import annotations

import shutil
from http.client import HTTPException
from pathlib import Path

from ansible.module_utils.urls import open_url

from .errors import ClusterError


def download(address: str, path: Path) -> Path:
    """Saves an address, or a file on this host, at `path`."""
    url = address if "://" in address else Path(address).absolute().as_uri()
    try:
        with open_url(url, timeout=60) as response, path.open("wb") as file:
            shutil.copyfileobj(response, file)
    except (OSError, HTTPException) as error:
        raise ClusterError(f"Cannot download {url}: {error}. Check the version, the mirror and any proxy.") from None
    return path
