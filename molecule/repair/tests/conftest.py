import json

import pytest
from repair_site import HISTORY, NODES, RECEIVED, mend, set_switches, start_receivers, state, wait_for
from support import host, root, wait_until

LOG = "/var/lib/gpuhpc/records/repairs.json"


def is_quiet():
    log = json.loads(root(f"cat {LOG} 2> /dev/null || echo {{}}"))
    return not (log.get("nodes") or log.get("outbox") or "gpuhpc-incident" in root("scontrol show nodes"))


@pytest.fixture(autouse=True)
def sound_cluster():
    """Each test can be run alone, and after one that failed."""
    start_receivers()
    root("squeue --noheader --format=%F | xargs --no-run-if-empty scancel; systemctl start gpuhpc-repair")
    for node in NODES:
        set_switches(node, requeue=True, repair=True, mounts=[])
        root("rm -f /var/lib/lab-resets; systemctl start gpuhpc-health", node)
        host(node).run("systemctl stop lab-tracer")
        mend(node)
    root(f"rm -rf {HISTORY}")
    for node in NODES:
        if state(node).startswith(("drained", "down")):
            host("ctl").run(f"scontrol update NodeName={node} State=RESUME")
        wait_for(node, "idle")
    wait_until(is_quiet, 120)
    root(f"systemctl stop gpuhpc-repair; rm -rf {LOG} {HISTORY} {RECEIVED}/webhook {RECEIVED}/mail")
    root("systemctl start gpuhpc-repair")
