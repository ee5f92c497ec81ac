"""Programs and libraries that the tests need and PyPI lacks, from conda-forge. They are kept outside the checkout."""

import asyncio
from pathlib import Path

import rattler

from .commands import say
from .paths import TOOLS

PYTORCH_ON_HOSTS = "/opt/pytorch"


async def install(specs: list[str], prefix: Path, seen_at: str | None) -> None:
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(
        records, prefix, cache_dir=TOOLS / "downloads", show_progress=False, alternative_target_prefix=seen_at
    )


def package(name: str, version: str, *constraints: str, seen_at: str | None = None) -> Path:
    prefix = TOOLS / f"{name}-{version}"
    finished = prefix / ".finished"
    if not finished.exists():
        say(f"installing {name} {version} from conda-forge into {prefix}")
        asyncio.run(install([f"{name}={version}", *constraints], prefix, seen_at))
        finished.touch()
    return prefix


def pytorch() -> Path:
    return package("pytorch", "2", "pytorch[build=cpu_generic*]", "python=3.13", seen_at=PYTORCH_ON_HOSTS)


def program(name: str, version: str) -> Path:
    return package(name, version) / "bin" / name
