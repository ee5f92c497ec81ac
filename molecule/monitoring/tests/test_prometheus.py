"""Real Prometheus, Alertmanager and node exporter."""

import json
import re
import shlex
from urllib.parse import urlencode

from monitoring_site import Job, curve, run
from repair_site import RECEIVED, received, start_receivers
from support import COLLECTION, ran_roles, root, wait_until

from lab import gpus, hosts

OUR_PROGRAMS = "ss --no-header --listening --numeric --tcp --udp --processes | grep -E 'prometheus|gpuhpc' || true"


def query(expression):
    address = f"http://127.0.0.1:9090/api/v1/query?{urlencode({'query': expression})}"
    program = f"from urllib.request import *; print(build_opener(ProxyHandler({{}})).open({address!r}).read().decode())"
    return json.loads(root(f"python3 -c {shlex.quote(program)}"))["data"]["result"]


def scraped():
    return {each["metric"]["instance"] for each in query("up == 1")}


def listeners(name):
    return sorted(line.split()[4] for line in root(OUR_PROGRAMS, name).splitlines())


def test_every_host_is_scraped_and_so_is_the_one_that_a_limited_run_added():
    wait_until(lambda: scraped() == {"ctl", "login", "n1", "n2", "n3"})
    assert (query("node_textfile_scrape_error == 1"), len(query('gpuhpc_gpu_held{instance="n3"}'))) == ([], 5)


def test_every_dashboard_query_returns_data_of_the_added_node():
    job = Job("ada", "--nodelist=n3 --gres=gpu:a100-sxm4-40gb:1", 600, curve(9000, (600, 65)))
    selector = f'DCGM_FI_DEV_GPU_UTIL{{hpc_job="{job.id}", user="ada", account="physics", gpu="1", device="nvidia0"}}'
    wait_until(lambda: query(f"{selector} == 65") and query('gpuhpc_health_faults{instance="n3"}'), 330)
    values = {"$node": "n3", "$slurm_job": job.id, "$__rate_interval": "1m", "$__range": "6h"}
    empty = []
    for path in (COLLECTION / "roles/monitoring/files/dashboards").glob("*.json"):
        dashboard = json.loads(path.read_text())
        expressions = [target["expr"] for panel in dashboard["panels"] for target in panel["targets"]]
        for variable in dashboard["templating"]["list"][1:]:
            metric, label = re.fullmatch(r"label_values\((\w+), (\w+)\)", variable["query"]).groups()
            expressions.append(f'{metric}{{{label}="${variable["name"]}"}}')
        empty += [each for each in expressions if not query(re.sub(r"\$\w+", lambda name: values[name[0]], each))]
    assert empty == []


def test_alert_reaches_the_webhook_and_the_mail_address():
    def alerts():
        return [alert for message in received() for alert in message.get("alerts", [])]

    start_receivers()
    root(f"rm -f {RECEIVED}/webhook {RECEIVED}/mail")
    fault = f"/run/lab-ecc-{gpus.bus_id(1)}"
    root(f"touch {fault}", "n2")
    try:
        wait_until(lambda: alerts() and any("GpuNodeHasFault" in each["subject"] for each in received("mail")), 150)
    finally:
        root(f"rm {fault}; /etc/slurm/hooks/health", "n2")
    assert alerts()[0]["annotations"]["summary"].startswith("n2 fails the check ecc")
    assert "only-in-the-lab" not in root("journalctl --unit='gpuhpc-*' --no-pager")


def test_nothing_listens_beyond_the_cluster_even_after_a_boot():
    hosts.crash("login")
    root("systemctl is-system-running --wait; true", "login")
    address = {name: each["ansible_host"] for name, each in hosts.overlay().items()}
    wait_until(lambda: listeners("login") == [f"{address['login']}:9100"])
    root("systemctl start prometheus prometheus-alertmanager")
    assert listeners("ctl") == [f"{address['ctl']}:6821", f"{address['ctl']}:9100", "127.0.0.1:9090", "127.0.0.1:9093"]


def test_drift_is_repaired_and_then_nothing_is_left_to_do():
    root("systemctl disable --now gpuhpc-prometheus gpuhpc-alertmanager; chmod 644 /etc/gpuhpc/alertmanager.yml")
    result = run("site", "--limit=ctl", "--tags=monitoring", "--diff")
    assert (result.status, "only-in-the-lab" in result.output) == (0, False)
    wait_until(lambda: len(listeners("ctl")) == 4)
    assert root("stat --format=%a /etc/gpuhpc/alertmanager.yml") == "600"
    result = run("site", "-v")
    assert (result.status, result.total("changed"), ran_roles(result)) == (0, 0, False)


def test_sites_own_exporters_are_kept_and_the_switches_take_ours_away():
    limit = ("--limit=n2", "--tags=monitoring")
    root("rm /etc/systemd/system/prometheus-node-exporter.service.d/gpuhpc.conf", "n2")
    root("echo '[Service]\nExecStart=/bin/true' > /etc/systemd/system/nvidia-dcgm-exporter.service", "n2")
    try:
        result = run("site", *limit)
        assert (result.status, "keeps its own node-exporter" in result.text, listeners("n2")) == (0, True, [])
        root("systemctl start prometheus-node-exporter", "n2")
        assert run("site", *limit, monitoring_enabled=False).status == 0
        wait_until(lambda: "DCGM" not in root("cat /var/lib/prometheus/node-exporter/gpuhpc-gpus.prom", "n2"))
        assert run("site", *limit, monitoring_enabled=False, gpu_usage_enabled=False).status == 0
        assert root("systemctl is-active gpuhpc-sampler prometheus-node-exporter", "n2").split() == [
            "inactive",
            "active",
        ]
    finally:
        root("rm /etc/systemd/system/nvidia-dcgm-exporter.service; dpkg --purge prometheus-node-exporter", "n2")
        assert run("site", *limit).status == 0
    wait_until(lambda: "n2" in scraped())
