"""A guide as Markdown, and as plain text for a terminal."""

from __future__ import annotations

import re
from collections.abc import Iterable

from .._base.listing import aligned
from .guide_blocks import Block, Command, Diagram, Drawing, GpuGroup, Heading, Script, Table, one_line


def escaped(value: object) -> str:
    """Escapes only what Markdown would take for a mark, so that the file reads well in a terminal too."""
    text = re.sub(
        r"[\\`*<|~$]|^\[|(?<=\])\(|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|#$|:(?=//)", r"\\\g<0>", one_line(value)
    )
    return re.sub(r"^(\d+(?=[.)](?: |$))|(?=[#>+=-]))", r"\1\\", text)


def group_lines(group: GpuGroup) -> list[str]:
    height = 1 + max(len(gpu.slices) for gpu in group.gpus)
    boxes = []
    for gpu in group.gpus:
        cells = [gpu.label, *gpu.slices, *[""] * height][:height]
        width = max(map(len, cells))
        edge = f"+-{'-' * width}-+"
        boxes.append([edge, *(f"| {cell.ljust(width)} |" for cell in cells), edge])
    gaps = ["===" if group.is_linked and row == 1 else "   " for row in range(height + 2)]
    caption = "NVLink" if group.is_linked else "No NVLink"
    return [caption, *(gap.join(parts) for gap, parts in zip(gaps, zip(*boxes)))]


def markdown_of(block: Block) -> str:
    if isinstance(block, Heading):
        return f"{'#' * block.level} {escaped(block.text)}"
    if isinstance(block, Command):
        return f"```sh\n{block.text}\n```"
    if isinstance(block, Script):
        return f"```bash\n{block.text}```"
    if isinstance(block, Diagram):
        return f"```text\n{block.text}\n```"
    if isinstance(block, Drawing):
        return "\n".join(["```text", *(line for group in block.groups for line in group_lines(group)), "```"])
    if isinstance(block, Table):
        header, *rows = aligned([list(map(escaped, row)) for row in (block.header, *block.rows)], " | ")
        return "\n".join([f"| {header} |", "|---" * len(block.header) + "|", *(f"| {row} |" for row in rows)])
    return escaped(block.text)


def markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(markdown_of, blocks)) + "\n"


def plain(blocks: Iterable[Block]) -> str:
    parts = []
    for block in blocks:
        if isinstance(block, Table):
            lines = aligned([list(map(one_line, row)) for row in (block.header, *block.rows)], "  ")
            parts.append("\n".join(f"  {line.rstrip()}" for line in lines))
        elif not isinstance(block, Drawing):
            parts.append("  $ " * isinstance(block, Command) + one_line(block.text))
    return "\n" + "\n\n".join(parts) + "\n\n"
