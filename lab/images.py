"""Builds the lab's container images. A tag is a hash of the recipe, so an edited recipe rebuilds."""

import functools
import hashlib
from pathlib import Path

from . import machine
from .commands import LABEL, as_root, podman, podman_words, run, say
from .paths import LAB, SUFFIX
from .sites import STOCK_IMAGE

# Each image: the folder of its recipe, and what it starts from.
RECIPES = {
    "debian13": ("host", "trixie"),
    "debian12": ("host", "bookworm"),
    "el9-standin": ("el9-standin", "debian12"),
    "tools": ("tools", "bookworm"),
    "standins": ("standins", "tools"),
    "guest": ("guest", "debian13"),
    "qemu": ("qemu", "trixie"),
    "stock": ("stock", "pulled"),
}
SAVED = f"localhost/{LABEL}-saved:latest{SUFFIX}"


def exists(image: str) -> bool:
    return bool(podman_words("images", "--quiet", image))


def bootstrap(suite: str) -> str:
    image = f"localhost/{LABEL}-{suite}:base"
    if not exists(image):
        say(f"bootstrapping Debian {suite}")
        archive = run(*as_root("mmdebstrap", "--variant=minbase", f"--keyring={machine.DEBIAN_KEYRING}", suite, "-"))
        podman("import", f"--change=LABEL={LABEL}=image", "-", image, stdin=archive)
    return image


def tagged(name: str, parent: str, inputs: list[Path]) -> str:
    digest = hashlib.sha256(parent.encode() + b"".join(path.read_bytes() for path in inputs))
    return f"localhost/{LABEL}-{name}:{digest.hexdigest()[:12]}"


@functools.cache
def ensure(name: str) -> str:
    """Returns the image's full name, after building it if need be."""
    if name == "saved":
        return SAVED
    if name == "provisioned":
        # hosts.up makes it. Its driver holds the simulator; site.yml brings all else up to date.
        inputs = sorted([*(LAB / "simulator").iterdir(), *(LAB / "standins").iterdir()])
        # Its apt sources name the mirror of the lab that made it, which no other lab can reach.
        return tagged(name, ensure("debian13"), inputs) + SUFFIX
    if name == "pulled":
        if not exists(STOCK_IMAGE):
            say(f"pulling {STOCK_IMAGE}")
            podman("pull", STOCK_IMAGE)
        return STOCK_IMAGE
    if name not in RECIPES:
        return bootstrap(name)
    folder, parent_name = RECIPES[name]
    parent = ensure(parent_name)
    recipe = LAB / "images" / folder
    image = tagged(name, parent, sorted(recipe.iterdir()))
    if not exists(image):
        say(f"building the {name} image")
        options = ("--network=host", "--pull-never", "--force-rm", "--layers", *machine.container_limits())
        podman("build", *options, f"--label={LABEL}=image", f"--build-arg=PARENT={parent}", f"--tag={image}", recipe)
    return image


def remove_all() -> None:
    if images := podman_words("images", "--quiet", f"--filter=label={LABEL}"):
        podman("rmi", "--force", "--ignore", *images)
