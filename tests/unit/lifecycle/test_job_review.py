"""The rules, which stand in where no rehearsal can start. The scenario `jobs` has the rehearsal."""

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._rehearsal import sandbox
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm.slurmctld import NodeState
from builders import job, record
from scripted_site import Site, job_on

PARTITIONS = {"all": {"MaxTime": "2-0"}, "first": {"Nodes": "g1"}}


@pytest.fixture
def site(tmp_path, monkeypatch):
    # Even on a machine that has Slurm.
    monkeypatch.setattr(sandbox, "search_path", lambda: str(tmp_path))
    site = Site(tmp_path)
    site.apply(record("g1", gpus=2, node_conf={"Features": "fast"}), settings={"partitions": PARTITIONS})
    return site


def refusal(site, *records, **options):
    before = site.files()
    with pytest.raises(ClusterError) as error:
        site.apply(*records, **options)
    assert site.files() == before
    return str(error.value)


def with_keys(**keys):
    return {"partitions": PARTITIONS, "slurm_conf": keys}


@pytest.mark.parametrize("check_mode", [False, True])
def test_refusal_names_the_jobs_their_users_the_setting_and_the_variable(site, check_mode):
    site.slurm.queued = [job(number, "ada" if number < 12 else "bob") for number in range(1, 15)]
    text = refusal(site, settings=with_keys(MaxJobCount=10), check_mode=check_mode)
    assert "MaxJobCount unset to 10" in text
    assert "The jobs 10-11 of ada and 12-14 of bob would vanish" in text
    assert text.endswith("-e slurm_accept_job_loss=10-14")
    assert text.startswith("The change could not be rehearsed: slurmctld is not installed.")


def test_consent_covers_those_jobs_and_no_later_one(site):
    site.slurm.queued, site.slurm.late = [job(number) for number in range(1, 12)], [job(12)]
    assert refusal(site, settings=with_keys(MaxJobCount=10), lost="10-11").endswith("=10-12")
    warnings = site.apply(settings=with_keys(MaxJobCount=10), lost="10,11 12")["warnings"]
    assert "As accepted, the jobs 10-12 of ada would vanish" in warnings[1]


@pytest.mark.parametrize(
    "earlier", [[job(number, state="CANCELLED") for number in range(1, 10)], [job(1)._replace(task_count=9)]]
)
def test_ended_jobs_and_the_tasks_of_arrays_count_towards_max_job_count(site, earlier):
    site.slurm.queued = [*earlier, job(20)]
    assert refusal(site, settings=with_keys(MaxJobCount=10)).endswith("=20")
    assert site.apply(settings=with_keys(MaxJobCount=11))["changed"]


@pytest.mark.parametrize(
    ("fields", "node", "partitions"),
    [
        ({"ReqNodes": "g2"}, None, {**PARTITIONS, "all": {"Nodes": "g1"}}),
        ({"ExcNodes": "g1"}, None, {**PARTITIONS, "all": {"Nodes": "g1"}}),
        ({"Partition": "first,all", "Feature": "fast"}, None, {"all": {"Nodes": "g2"}}),
        ({"NumNodes": 2}, None, {**PARTITIONS, "all": {"Nodes": "g1"}}),
        ({"TimeLimit": "1-12:00:00"}, None, {**PARTITIONS, "all": {"MaxTime": "1-0"}}),
        ({"Feature": "fast&l40"}, record("g1", gpus=2), PARTITIONS),
        ({"tres_per_node": "gres/gpu:2", "Partition": "first"}, record("g1", gpus=1), PARTITIONS),
        ({"ReqNodes": "g2"}, {**record("g2"), "found": {}}, PARTITIONS),
    ],
)
def test_change_that_strands_a_job_is_refused(site, fields, node, partitions):
    site.slurm.queued = [job(1), job(2, **fields)]
    text = refusal(site, *filter(None, [node]), settings={"partitions": partitions}, accept=["g1"])
    assert text.endswith("slurm_accept_job_loss=2")


@pytest.mark.parametrize(
    "fields",
    [
        {"Feature": "gone"},
        {"TimeLimit": "2-00:00:00"},
        {"TimeLimit": "1-12:00:00", "MinTime": "30:00"},
        {"NumNodes": 3},
    ],
    ids=["unrunnable before", "follows its partition", "takes less", "too wide before"],
)
def test_job_that_loses_nothing_blocks_nothing(site, fields):
    site.slurm.queued = [job(**fields)]
    assert site.apply(settings={"partitions": {"all": {"MaxTime": "1-0"}}})["changed"]


def test_run_killed_before_the_reload_is_judged_again_against_what_is_loaded(site):
    site.slurm.load_errors = [KeyboardInterrupt()]
    with pytest.raises(KeyboardInterrupt):
        site.apply(settings=with_keys(MaxJobCount=3))
    site.slurm.queued = [job(number) for number in range(1, 4)]
    assert "MaxJobCount unset to 3" in refusal(site)
    assert site.apply(settings=with_keys())["changed"]


def test_refusal_keeps_the_drain_of_a_node_whose_gpus_have_changed(site):
    site.slurm.states["g1"] = NodeState(frozenset({"IDLE", "DRAIN"}), "gpuhpc: changing MIG")
    site.slurm.queued = [job(tres_per_node="gres/gpu:2", Partition="first")]
    refusal(site, record("g1", gpus=1), accept=["g1"])
    assert "undrain g1" not in site.slurm.calls


def test_unchanged_run_reviews_nothing(site):
    site.slurm.queued = [job()]
    assert site.apply(settings=with_keys())["warnings"] == []


def test_new_port_spares_only_an_absent_node_that_is_silent_and_idle(site):
    arguments = {"settings": with_keys(SlurmdPort=7000)}
    first = record("g1", gpus=2, node_conf={"Features": "fast"})
    assert "A new SlurmdPort would cut off g2" in refusal(site, first, **arguments)
    site.slurm.states["g2"] = NodeState(frozenset({"IDLE", "NOT_RESPONDING"}))
    site.slurm.job_answers = [job_on("g2")]
    assert "would cut off g2" in refusal(site, first, **arguments)
    site.slurm.job_answers = [job_on("g1")]
    assert site.apply(first, **arguments)["controller_action"] == "restart"
