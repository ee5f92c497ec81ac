"""A guide as one HTML page that needs no other file and no script."""

from __future__ import annotations

import html
from collections.abc import Iterable, Sequence

from .guide_blocks import Block, Command, Diagram, Drawing, GpuGroup, Heading, Script, Table, one_line

HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; --line: #8886; --tint: #8882; --link: #4c8c12; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }
h1, h3, p { overflow-wrap: anywhere; }
h2 { margin-top: 2.2rem; border-bottom: 1px solid var(--line); }
h3 { font-size: 1rem; margin: 1.6rem 0 .5rem; }
pre { background: var(--tint); padding: .6rem .8rem; border-radius: 6px; overflow-x: auto; user-select: all; }
.table { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; vertical-align: top; padding: .3rem .6rem; border-bottom: 1px solid var(--line); }
td:first-child { white-space: nowrap; }
.node, fieldset { display: flex; flex-wrap: wrap; gap: .6rem; align-items: flex-start; }
fieldset { border: 2px dashed var(--line); border-radius: 8px; margin: 0; }
fieldset.linked { border: 2px solid var(--link); }
legend { font-size: .85rem; }
.gpu { background: var(--tint); border-radius: 6px; padding: .4rem .7rem; text-align: center; }
.slice { border: 1px solid var(--link); border-radius: 4px; margin-top: .25rem; padding: 0 .4rem; font-size: .85rem; }
</style>
"""


def element(tag: str, text: object) -> str:
    return f"<{tag}>{html.escape(one_line(text))}</{tag.split()[0]}>"


def row(tag: str, cells: Iterable[object]) -> str:
    return f"<tr>{''.join(element(tag, cell) for cell in cells)}</tr>\n"


def group_of(group: GpuGroup) -> str:
    opening = '<fieldset class="linked"><legend>NVLink' if group.is_linked else "<fieldset><legend>No NVLink"
    boxes = (
        element("b", gpu.label) + "".join(element('div class="slice"', each) for each in gpu.slices)
        for gpu in group.gpus
    )
    return f"{opening}</legend>" + "".join(f'<div class="gpu">{box}</div>' for box in boxes) + "</fieldset>"


def html_of(block: Block) -> str:
    if isinstance(block, Heading):
        return element(f"h{block.level}", block.text)
    if isinstance(block, (Command, Script, Diagram)):
        return f"<pre>{html.escape(block.text)}</pre>"
    if isinstance(block, Drawing):
        return f'<div class="node">{"".join(map(group_of, block.groups))}</div>'
    if isinstance(block, Table):
        rows = row("th", block.header) + "".join(row("td", cells) for cells in block.rows)
        return f'<div class="table"><table>\n{rows}</table></div>'
    return element("p", block.text)


def page(title: str, blocks: Sequence[Block]) -> str:
    return HEAD + "\n".join([element("title", title), *map(html_of, blocks), "</html>\n"])
