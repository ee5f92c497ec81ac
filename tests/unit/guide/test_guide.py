import re
from html.parser import HTMLParser

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._guide import (
    guide_content,
    guide_facts,
    guide_html,
    guide_text,
)
from ansible_collections.gpuhpc.cluster.plugins.module_utils._guide.guide_blocks import Command
from builders import cluster, record
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

MARKUP = "<script>x</script> **b** [a](http://x) `c` | _i_ &amp; ~~s~~ {{ 7*7 }} \\"


def site(partitions=None, title="Ours", notes=""):
    records = {name: record(name, gpus=gpus) for name, gpus in (("a1", 3), ("a2", 3), ("cpu", 0))}
    for name in ("a1", "a2"):
        records[name]["found"]["nvlink"] = {"groups": [[0, 2]], "is_partial": False}
    facts = guide_facts.describe(cluster(partitions=partitions or {"all": {}}), records)
    return guide_content.Site(facts, title, notes, ["cuda/13.0"])


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.append(data)


def pages(text):
    blocks = guide_content.guide(site({"all": {"description": text}}, text, text))
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(guide_text.markdown(blocks))
    return Page(guide_html.page(text, blocks)), Page(markdown)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(list("a1 <>&;#*_`[]()|\\~-+=.!:/$"), max_size=8).map(lambda text: " ".join(text.split())).filter(bool))
@example(MARKUP)
@example("1. one")
def test_inventory_text_stays_text(text):
    for page, plain in zip(pages(text), pages("plain"), strict=True):
        assert page.tags == plain.tags
        assert page.texts.count(text) >= 2


def test_banner_cannot_steer_a_terminal():
    banner = guide_text.plain(guide_content.banner(site(title="a\x1b[2Jb\x9b\u202e\rc"), "guide.md"))
    assert banner.startswith("\na[2Jb c\n")
    assert re.search(r"a\[1-2\] +3 x L40, 48 GB +l40:3\n", banner)


def test_page_needs_no_other_file():
    assert not re.search(r"src=|href=|url\(|<script", guide_html.page("Ours", guide_content.guide(site())))


def test_drawing_joins_the_gpus_of_a_group():
    text = guide_text.markdown(guide_content.guide(site()))
    assert "| GPU 0 |===| GPU 2 |\n+-------+   +-------+\nNo NVLink\n+-------+\n| GPU 1 |\n" in text


@pytest.mark.parametrize(
    "first",
    [{"AllowGroups": "staff"}, {"State": "DOWN"}, {"Hidden": True}, {"RootOnly": "yes"}, {"max_gpus_per_job": 0}],
)
def test_examples_use_a_partition_that_anyone_may(first):
    blocks = guide_content.guide(site({"first": first, "small": {"max_gpus_per_job": 1}, "big": {}}))
    requests = {block.text for block in blocks if isinstance(block, Command) and block.text.startswith("srun")}
    assert requests == {
        "srun --partition=small --gres=gpu:l40:1 --pty bash",
        "srun --partition=small --gres=gpu:l40:1 nvidia-smi -L",
        "srun --partition=small --gres=gpu:1 --constraint=vram48gb nvidia-smi -L",
        "srun --partition=big --gres=gpu:l40:2 printenv GPUHPC_NVLINK_GROUPS",
    }
