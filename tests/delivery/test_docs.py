import re
import subprocess
import sys

import pytest
from builders import COLLECTION, REPO

PAGES = [REPO / "README.md", *sorted(REPO.glob("docs/**/*.md"))]
# One lists symptoms, and one is for those who work on the collection.
NOT_TASKS = ("README.md", "troubleshooting.md", "extending.md", "awx.md")


def name_of(page):
    return str(page.relative_to(REPO))


def test_variable_reference_is_current():
    generated = subprocess.check_output([sys.executable, REPO / "scripts/variable_reference.py"], text=True)
    assert (REPO / "docs/reference/variables.md").read_text() == generated, "Run `make reference`."


def anchors(page):
    headings = re.findall(r"^#+ (.*)", re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL), re.MULTILINE)
    return {"", *(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    links = [link.partition("#") for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text())]
    assert [
        path + anchor for path, _, anchor in links if anchor not in anchors(page.parent / (path or page.name))
    ] == []


@pytest.mark.parametrize("index", sorted(REPO.glob("docs/*/README.md")), ids=name_of)
def test_index_lists_every_page(index):
    assert [page.name for page in index.parent.iterdir() if f"({page.name})" not in index.read_text()] == [index.name]


@pytest.mark.parametrize(
    "page", [each for each in PAGES if each.match("how-to/*") and each.name not in NOT_TASKS], ids=name_of
)
def test_how_to_says_what_happens_to_jobs_and_how_to_undo_it(page):
    assert {"what-happens-to-running-jobs", "how-to-undo-it"} <= anchors(page)


@pytest.mark.parametrize("page", ["troubleshooting.md", "find-out-why-a-node-is-drained.md"])
def test_quoted_messages_exist(page):
    paths = [path for suffix in ("py", "yml", "lua") for path in COLLECTION.rglob(f"*.{suffix}")]
    # A long message spans lines, and in Python several strings.
    source = re.sub(r'"\s+f?"', "", " ".join(" ".join(path.read_text().split()) for path in paths))
    quoted = re.findall(r"^\| `([^`]+)` \|", (REPO / "docs/how-to" / page).read_text(), re.MULTILINE)
    assert quoted
    assert [message for message in quoted if message not in source] == []
