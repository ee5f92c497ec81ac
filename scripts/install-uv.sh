#!/bin/sh
# Puts uv in ~/.local/bin, without root. Many cloud images have curl but no pip.
set -eu
target=$HOME/.local/bin
echo "Installing uv into $target"
mkdir -p "$target"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

if python3 -m pip --version > /dev/null 2>&1; then
    python3 -m pip install --quiet --target "$scratch" uv
    cp "$scratch/bin/uv" "$target"
else
    curl --fail --silent --show-error --location --output "$scratch/install.sh" https://astral.sh/uv/install.sh
    UV_UNMANAGED_INSTALL=$target sh "$scratch/install.sh"
fi
command -v uv > /dev/null || echo "Add $target to PATH to run uv yourself."
