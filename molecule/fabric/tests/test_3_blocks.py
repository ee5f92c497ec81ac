"""Simulated NVLink domains become blocks. The tests build on each other."""

import re

import damages
from fabric_site import NODES, RACKS, checked, configure, groups, nodes_of, run
from held_jobs import HeldJob, running_job
from support import as_user, host, node_state, root, summary, wait_until

from lab import gpus, hosts

# Across the leaves, so that the two topologies differ.
DOMAINS = [{"gpu01", "gpu02"}, {"gpu03", "gpu04"}]


def addresses(*nodes):
    return sorted(hosts.overlay()[node]["ansible_host"] for node in nodes)


def imex_peers(node):
    return root("cat /run/imex-peers", node).split()


def join(node, domain):
    root(f"echo {domain} > /var/lib/lab-nvlink-domain", node)


def test_partition_with_a_node_outside_the_domains_keeps_the_tree_and_imex_waits_for_an_empty_queue():
    for number, domain in enumerate(DOMAINS, 1):
        for node in domain:
            join(node, number)
    job = running_job("--gres=gpu:1")
    result = configure(slurm_partitions={"gpu": {"groups": ["gpu"]}, "all": {}})
    assert result.status == 0
    assert "no blocks, because the partition all has nodes both inside and outside them" in result.text
    assert "IMEX is switched on by the first run that finds the queue empty" in result.text
    assert groups()["leaf1"] == RACKS[0]
    job.finish()


def test_blocks_are_rehearsed_and_refused_if_a_queued_job_could_never_start():
    job = HeldJob("--nodelist=gpu01,gpu03 --begin=now+1day")
    refused = configure("--limit=ctl")
    assert (refused.status, "could never start" in refused.text) == (2, True)
    assert f"slurm_accept_job_loss={job.id}" in refused.text
    assert (groups()["leaf1"], job.field("State")) == (RACKS[0], "PENDING")


def test_domains_become_blocks_with_imex():
    assert "topology: block1 has gpu[01-02], block2 has gpu[03-04]" in summary(run("site"))
    assert groups() == {"block1": DOMAINS[0], "block2": DOMAINS[1]}
    assert "switch/nvidia_imex" in root("scontrol show config")
    for domain in DOMAINS:
        for node in domain:
            assert imex_peers(node) == addresses(*domain)
            assert host(node).file("/etc/nvidia-imex/config.cfg").contains(f"^BIND_INTERFACE_IP={addresses(node)[0]}$")
    assert host("gpu01").package("nvidia-imex").version == "580.178.04-1"
    assert "nvidia-imex" in root("apt-mark showhold", "gpu01").split()
    assert run("site").total("changed") == 0


def test_each_declared_item_is_repaired():
    damages.assert_all_repaired("inventories/fabric", ["fabric", "imex", "nccl"])


def test_no_job_that_fits_a_block_is_split():
    assert nodes_of("--nodes=4 --gres=gpu:4") == set(NODES)
    assert nodes_of("--partition=cpu") == {"ctl"}
    first, _second = (running_job(f"--nodelist={node} --gres=gpu:4") for node in ("gpu01", "gpu04"))
    waiting = HeldJob("--nodes=2 --gres=gpu:1")
    waiting.assert_waits()
    first.finish()
    waiting.devices()
    assert waiting.field("NodeList") == "gpu[01-02]"


def test_guarantee_inside_a_node_holds_under_blocks():
    running_job("--nodelist=gpu01 --gres=gpu:1")
    running_job("--nodelist=gpu03 --gres=gpu:1")
    for options, count in (("--nodelist=gpu01", 1), ("--nodes=2", 2), ("--nodes=4", 4)):
        listing = as_user("ctl", f"srun --mem=100M --gres=gpu:2 {options} nvidia-smi -L")
        given = [[index for index in range(4) if gpus.gpu_uuid(node, index) in listing] for node in NODES]
        assert sum(own in ([0, 2], [1, 3]) for own in given) == count


def test_rack_with_one_node_removed_still_works():
    job = running_job("--nodelist=gpu03 --gres=gpu:1")
    started = root("systemctl show --property=InvocationID nvidia-imex", "gpu03")
    assert run("remove", remove_nodes="gpu04").status == 0
    root("systemctl restart slurmctld")
    wait_until(lambda: host("ctl").run("sinfo").rc == 0)
    assert root("sinfo --noheader --Node --format=%N").split() == ["ctl", "gpu01", "gpu02", "gpu03"]
    assert nodes_of("--nodes=3 --gres=gpu:1") == {"gpu01", "gpu02", "gpu03"}
    assert root("systemctl show --property=InvocationID nvidia-imex", "gpu03") == started
    job.finish()

    running_job("--nodelist=gpu01 --gres=gpu:4")
    HeldJob("--nodes=2 --gres=gpu:1").assert_waits()
    assert "gap" not in as_user("ctl", "gpuhpc nodes")


def test_node_that_joins_a_busy_domain_takes_no_jobs_until_imex_knows_it():
    job = running_job("--nodelist=gpu01 --gres=gpu:1")
    join("gpu04", 1)
    result = run("site", "--limit=gpu04")
    assert (result.status, bool(re.search(r"IMEX learns of the new nodes .* only when", result.text))) == (0, True)
    assert checked("gpu04") == "drained gpuhpc health: IMEX admits it once its NVLink domain runs no jobs"
    assert imex_peers("gpu01") == addresses("gpu01", "gpu02")
    job.finish()

    assert configure("--limit=gpu04").status == 0
    for node in ("gpu01", "gpu02", "gpu04"):
        wait_until(lambda node=node: imex_peers(node) == addresses("gpu01", "gpu02", "gpu04"))
    wait_until(lambda: node_state("ctl", "gpu04") == "idle")
    assert nodes_of("--nodes=3 --gres=gpu:1") == {"gpu01", "gpu02", "gpu04"}
