"""What jobs get from the inventory's own layout."""

import re

import pytest
from a100_site import WHOLE, assert_idle_with, node_field, site, slices, slices_on
from held_jobs import HeldJob, running_job
from support import SLURM_VERSION, as_user, host, playbook, put, validation_table, wait_until

DEVICES = "sh -c 'echo CUDA_VISIBLE_DEVICES=$CUDA_VISIBLE_DEVICES; nvidia-smi -L'"
SLICES = ("gpu:a100_3g.20gb:1", "gpu:a100_2g.10gb:1", "gpu:a100_1g.5gb:9")


def gpus_in(listing):
    return re.findall(r"UUID: (GPU-[0-9a-f-]+)", listing)


def test_slurm_has_the_detected_slices():
    assert_idle_with(f"gpu:{WHOLE}:4", node="a100-01")
    assert_idle_with(f"gpu:{WHOLE}:2", *SLICES)
    assert node_field("Features", "a100-01") >= {"mig_capable", "mig_all-disabled"}
    assert node_field("Features") >= {"mig_capable", "mig_custom", "vram5gb", "vram40gb"}


@pytest.mark.parametrize("profile", ["3g.20gb", "2g.10gb", "1g.5gb"])
def test_job_gets_exactly_its_slice(profile):
    output = as_user("ctl", f"salloc -p gpu -c 16 --mem=5G --gres=gpu:a100_{profile}:1 --time=01:00:00 srun {DEVICES}")
    [uuid] = slices(output)
    assert slices_on()[uuid] == profile
    assert f"CUDA_VISIBLE_DEVICES={uuid}\n" in output
    assert len(gpus_in(output)) == 1


@pytest.mark.parametrize("node", ["a100-01", "a100-02"])
def test_job_gets_exactly_its_whole_gpu(node):
    put("ctl", "job.sh", f"#!/bin/sh\n#SBATCH --wait --output=job.out --nodelist={node}\n{DEVICES}\n")
    as_user("ctl", f"sbatch --partition=gpu-dev --gres=gpu:{WHOLE}:1 --cpus-per-task=4 --mem=8G --time=00:10:00 job.sh")
    output = as_user("ctl", "cat job.out")
    assert (len(gpus_in(output)), slices(output)) == (1, {})
    by_uuid = node == "a100-02" and SLURM_VERSION >= "26.05"
    assert f"CUDA_VISIBLE_DEVICES={gpus_in(output)[0] if by_uuid else 0}\n" in output


@pytest.mark.parametrize(
    "options",
    [
        "--gres=gpu:2",
        "--gpus=2",
        "--gpus-per-node=2",
        "--ntasks=1 --gpus-per-task=2",
        "--sockets-per-node=1 --gpus-per-socket=2",
        "--ntasks=2 --ntasks-per-gpu=1",
        "--partition=gpu-dev,gpu-max --gres=gpu:2",
    ],
)
def test_request_without_a_type_gets_whole_gpus(options):
    listing = running_job(f"--nodelist=a100-02 {options}").devices()
    assert (len(gpus_in(listing)), slices(listing)) == (2, {})


def test_request_without_a_type_waits_although_slices_are_free():
    first, _ = running_job("--nodelist=a100-02 --gpus=2"), running_job("--partition=gpu-max --gpus=4")
    second, changed = HeldJob("--gres=gpu"), HeldJob("--hold --gres=gpu:a100_1g.5gb:1")
    as_user("ctl", f"scontrol update JobId={changed.id} TresPerNode=gres/gpu:1 && scontrol release {changed.id}")
    second.assert_waits()
    changed.assert_waits()
    first.finish()
    assert slices(second.devices() + changed.devices()) == {}


def test_step_without_a_type_uses_the_jobs_slice():
    output = as_user("ctl", f"salloc --gres=gpu:a100_2g.10gb:1 srun --gres=gpu:1 {DEVICES}")
    assert list(slices(output).values()) == ["2g.10gb"]


def test_validation_covers_the_slices():
    run = playbook("inventories/a100-mig", "playbooks/validate.yml")
    assert run.status == 0
    row = validation_table(run)["a100-02"]
    assert row["GPUs"] == row["nvidia-smi"] == "passed"
    assert "confinement not run on a100-[01-02]: cgroup.conf does not confine cores" in run.text


class TestShards:
    @pytest.fixture(scope="class", autouse=True)
    def four_shards_each(self):
        assert site("slurm_compute", slurm_gpu_shards=4).status == 0

    @pytest.mark.parametrize(
        ("node", "all_others", "profiles"),
        [
            ("a100-01", ["3"], []),
            ("a100-02", [f"{WHOLE}:2", "a100_2g.10gb:1", *["a100_1g.5gb:3"] * 3], ["3g.20gb"]),
        ],
    )
    def test_four_jobs_share_one_device_and_a_fifth_waits(self, node, all_others, profiles):
        for gpus in all_others:
            running_job(f"--partition=gpu-max --nodelist={node} --gres=gpu:{gpus}")
        jobs = [running_job(f"--nodelist={node} --gres=shard:1") for _ in range(4)]
        [listing] = {job.devices() for job in jobs}
        assert (len(gpus_in(listing)), list(slices(listing).values())) == (1, profiles)
        assert "CUDA_VISIBLE_DEVICES=0\n" in listing

        fifth = HeldJob(f"--nodelist={node} --gres=shard:1")
        fifth.assert_waits()
        jobs[0].finish()
        assert fifth.devices() == listing

    def test_shards_stay_until_slurm_has_forgotten_their_jobs(self):
        """Otherwise slurmctld would crash at its next start."""
        run = site("all", slurm_conf={"MinJobAge": 2})
        assert "a100-[01-02] may be running jobs, so the changed definition is pending" in run.text
        wait_until(lambda: as_user("ctl", "squeue --noheader --states=all") == "", 180)
        assert site("all").status == 0
        host("ctl").check_output("scontrol reconfigure")
        assert_idle_with(f"gpu:{WHOLE}:2", *SLICES)
