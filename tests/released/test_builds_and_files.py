"""A new name of a build makes every site compile again, and a changed file restarts or reconfigures its daemons."""

import hashlib
import json
from pathlib import Path

import example_sites
import pytest

PINS = Path(__file__).parent
BUILDS = json.loads((PINS / "builds.json").read_text())


def test_builds_keep_their_names(tmp_path):
    assert example_sites.build_names(tmp_path, BUILDS) == {name: case["names"] for name, case in BUILDS.items()}


@pytest.mark.parametrize("site", ["a100-mig", "demo", "h200-nvl", "localhost", "mixed-fleet", "single-node"])
def test_example_sites_keep_slurms_files(tmp_path, site):
    files = example_sites.slurm_files(tmp_path, site)
    # The script is long, and the same but for its table of GPUs.
    files["job_submit.lua.sha256"] = hashlib.sha256(files.pop("job_submit.lua").encode()).hexdigest() + "\n"
    assert files == {path.name: path.read_text() for path in (PINS / "sites" / site).iterdir()}
