"""From samples to the summary in a job's record."""

import random
import string

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base import textfile
from ansible_collections.gpuhpc.cluster.plugins.module_utils._gpu.gpu_load import Load, Sensors
from ansible_collections.gpuhpc.cluster.plugins.module_utils._usage import shares, summary, tally
from ansible_collections.gpuhpc.cluster.plugins.module_utils._usage.parts import Part
from ansible_collections.gpuhpc.cluster.plugins.module_utils._usage.tally import Tally
from hypothesis import given
from hypothesis import strategies as st

# As version 1 of the format has it.
STORED = (
    "gpuhpc-usage=1:4:l40,1,4,2:eNqLjo5WyjNU0lEyAOIcEyCZlphTnKpjaqBnoGNoYGC"
    "gY2JmYGahk1eakwMhok0NdKiBYmNjdQyQ7IHbEAsA+uEiVw=="
)


def sampled(percents, seconds=1, gpu_type="l40"):
    result = Tally("GPU-a", "0", gpu_type, 46068)
    for number, percent in enumerate(percents, 1):
        result.add(Load(percent, 1000), number * seconds - 0.5, seconds)
    return result


def merged(seconds, *tallies):
    return summary.merge([Part(1, 0, 0, "n1", gpus=list(tallies))], seconds, lambda _node, name: name)


@given(st.lists(st.none() | st.integers(0, 100), min_size=1, max_size=400), st.sampled_from([1, 7, 3600]))
def test_mean_is_exact_in_bounded_space_however_long_the_job(percents, seconds):
    result, known = sampled(percents, seconds), [each for each in percents if each is not None]
    assert (result.used_seconds, result.known_seconds) == pytest.approx(
        (sum(known) * seconds / 100, len(known) * seconds)
    )
    assert len(result.steps) <= tally.MOST_STEPS


def test_what_a_gpu_cannot_tell_is_unknown_and_never_idle():
    found = merged(100, sampled([None] * 100))
    assert (found.mean_percent, found.idle_gpus, found.joules, set(found.gpus[0].curve)) == (None, 0, None, {None})
    assert [sampled(percents).idle_seconds for percents in ([0, 0, 0], [0, None, 0], [0, 1, 0])] == [3, 1, 1]
    assert merged(100, sampled([0] * 10)).idle_gpus == 0


def test_gap_ends_an_idle_stretch():
    result = sampled([0] * 5)
    result.add(Load(0, 0), 500, 0)
    assert (result.idle_seconds, result.known_seconds) == (0, 5)


def test_energy_outlasts_a_counter_that_starts_again():
    result = sampled([])
    for reading in (5000, 7000, None, 100, 1100):
        result.add_sensors(Sensors(millijoules=reading))
    assert result.joules == 3


def test_curve_follows_the_job():
    assert sampled([0] * 400 + [80] * 400).curve(800, 4) == [0, 0, 80, 80]


def test_summary_of_any_job_has_a_bound():
    draw = random.Random(1)

    def name():
        return "".join(draw.choices(string.ascii_letters + string.digits, k=255))

    def gpu():
        result = sampled(draw.choices(range(101), k=64), 10**6, name())
        result.joules, result.peak_mib, result.label = draw.random() * 1e12, draw.randrange(10**6), "15/14"
        return result

    parts = [Part(1, 0, 0, name(), gpus=[gpu()]) for _node in range(500)]
    found = summary.merge(parts, 64 * 10**6, lambda _node, name: name)
    assert (len(found.encode()) <= 8000, sum(each.gpus for each in found.totals)) == (True, 500)


def test_first_version_opens_and_a_damaged_or_newer_one_is_unknown():
    assert summary.decode(f"rack 4 {STORED} later") == merged(4, sampled([50] * 4))
    assert [summary.decode(text) for text in (STORED[:-9], STORED.replace("=1:", "=2:"), "")] == [None] * 3


@pytest.mark.parametrize(
    ("whole", "percents", "expected"),
    [(90, {1: 20, 2: 70}, 20), (70, {2: 70}, 0), (0, None, 0), (70, None, None), (70, {}, None), (70, {3: 70}, None)],
)
def test_job_with_shards_gets_its_own_processes_use(whole, percents, expected):
    owners = shares.Owners()
    owners.jobs = {1: 11, 2: 12, 3: None}
    assert owners.share_of(11, Load(whole, 900), percents, {1: 200, 2: 700}) == Load(expected, 200)


def test_labels_stay_text_and_an_unknown_value_is_left_out():
    metric = textfile.Metric("m", "Help.")
    text = textfile.render([(metric, {"account": 'a"} 1\nx\\'}, 2), (metric, {}, None)])
    assert text.splitlines()[2:] == [r'm{account="a\"} 1\nx\\"} 2']
