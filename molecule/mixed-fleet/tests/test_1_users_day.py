"""What the site's users type on the login host."""

import re

import pytest
from fleet_site import INVENTORY, on_controller, site
from support import COLLECTION, as_user, host, playbook, put, try_as_user, validation_table, wait_until
from user_guide import FOLDER, output_of_batch_job, read, run_every_example, type_into

JOB = """#!/bin/bash
set -euo pipefail
module purge
module load cuda
echo "$CUDA_HOME $CUDA_PATH $CUDA_VISIBLE_DEVICES"
sleep 3
"""


def test_fleet_is_five_lines_and_all_of_it_is_idle():
    lines = on_controller("grep ^NodeName= /etc/slurm/slurm.conf").splitlines()
    assert [re.search(r"=(\S+) .*Gres=(\S+)", line).groups() for line in lines] == [
        ("gpua[01-02]", "gpu:quadro_rtx_6000:2"),
        ("gpub01", "gpu:l40:4"),
        ("gpuc[01-13]", "gpu:rtx_pro_6000_blackwell_server_edition:2"),
        ("gpud[01-03]", "gpu:h200:2"),
        ("visu[01-02]", "gpu:l4:1"),
    ]
    wait_until(lambda: as_user("login", "sinfo --noheader --format='%P %D %T'") == "gpu* 19 idle\nvisu 2 idle")


def test_interactive_session_as_typed():
    put("login", "hello.cu", (COLLECTION / "roles/validate/files/kernel.cu").read_text())
    version = as_user("login", "ls /opt/gpuhpc/modulefiles/cuda").split()[0]
    output = type_into(
        "login",
        [
            "salloc --partition=gpu --ntasks=1 --cpus-per-task=4 --mem=16G --gres=gpu:1 --time=01:00:00",
            "srun --pty bash",
            "echo $SLURM_JOB_ID $SLURM_JOB_NODELIST $CUDA_VISIBLE_DEVICES",
            "export LMOD_PAGER=none",
            f"module spider cuda; module purge; module load cuda/{version}; module show cuda/{version}",
            "nvcc -O3 -o hello hello.cu",
            "nvidia-smi -L",
        ],
    )
    assert "University GPU cluster" in output, "the banner"
    assert re.search(r"^\d+ gpu[a-d]\d\d 0$", output, re.MULTILINE), output
    assert "CUDA_HOME" in output
    assert output.count("UUID") == 1
    assert host("login").file("/home/demo/hello").exists


def test_batch_job_as_typed():
    put("login", "job.sh", JOB)
    options = "--partition=gpu --gres=gpu:2 --cpus-per-task=8 --mem=32G --output=logs/%x-%j.out"
    job = as_user("login", f"mkdir -p logs && sbatch {options} job.sh").split()[-1]
    queue = as_user("login", f'squeue -j {job} -o "%.18i %.9P %.20j %.8T %.10M %.10l %.6D %R"')
    assert queue.splitlines()[1].split()[:3] == [job, "gpu", "job.sh"]
    home, path, devices = output_of_batch_job("login", job, "logs/job.sh-{}.out").split()
    assert (home, devices) == (path, "0,1")


def test_job_without_a_reservation_sees_no_gpu():
    assert "UUID" not in try_as_user("login", "srun nvidia-smi -L").stdout


@pytest.mark.parametrize(("size", "model"), [(24, "Quadro RTX 6000"), (48, "L40"), (96, "RTX PRO"), (141, "H200")])
def test_gpu_is_chosen_by_its_memory(size, model):
    assert model in as_user("login", f"srun --gres=gpu:1 --constraint=vram{size}gb nvidia-smi -L")


def test_impossible_requests_are_refused_with_the_cause():
    refusal = try_as_user("login", "srun --partition=visu --gres=gpu:l40:1 true").stderr
    assert "Partition visu has gpu:l4:1 on 2 nodes." in refusal
    assert "time limit is invalid" in try_as_user("login", "sbatch -p visu --time=9:00:00 --wrap=true").stderr


def test_caches_are_in_the_work_folder_unless_the_user_says_otherwise():
    show = "printenv HF_HOME PIP_CACHE_DIR"
    expected = ["/work/demo/.cache/huggingface", "/work/demo/.cache/pip"]
    assert as_user("login", show).split() == expected
    assert as_user("login", f"srun --export=NONE /usr/bin/{show}").split() == expected
    assert as_user("login", f"HF_HOME=/mine srun {show}").split() == ["/mine", expected[1]]
    assert as_user("login", "stat --format='%U %a' /work/demo") == "demo 700"


def test_apptainer_gives_a_container_the_jobs_gpu():
    make_image = """mkdir -p box/etc && for file in /bin/sh $(ldd /bin/sh | grep -o '/[^ ]*'); do
        cp --parents --dereference $file box; done && apptainer build --sandbox image box"""
    as_user("login", make_image)
    # The simulated driver reads its GPUs from that folder.
    listing = as_user("login", "srun --gres=gpu:l40:1 apptainer exec --nv --bind /etc/lab image nvidia-smi -L")
    assert listing.count("NVIDIA L40") == 1
    # Its status is 255, which testinfra would take for a failure of SSH.
    assert "not found" in as_user("login", "! srun --gres=gpu:l40:1 apptainer exec image nvidia-smi -L 2>&1")


def test_every_example_of_the_guide_runs():
    outputs = run_every_example("login")
    assert sum("nvidia-smi" in example and "UUID" in output for example, output in outputs.items()) == 7
    assert outputs["srun --partition=gpu --gres=gpu:h200:2 printenv GPUHPC_NVLINK_GROUPS"] == "0,1"


def test_guide_lists_the_sites_modules():
    host("login").check_output(
        "mkdir -p /opt/modulefiles/gromacs/2026.0 && touch /opt/modulefiles/gromacs/2026.0/gpu.lua"
    )
    assert site("guide", "login").status == 0
    assert re.search(r"gromacs +\| 2026.0/gpu", read("login", f"{FOLDER}/guide.md"))
    as_user("login", "module load gromacs/2026.0/gpu")


def test_validation_passes():
    run = playbook(INVENTORY, "playbooks/validate.yml", "--limit=gpub01,visu01")
    assert run.status == 0
    assert [(row["GPUs"], row["MPI"]) for row in validation_table(run).values()] == [("passed", "passed")] * 2


def test_second_run_changes_nothing_and_shows_no_password():
    run = playbook(INVENTORY, "site.yml", "--limit=ctl,login,gpub01,gpud01", "--diff", "-vvv")
    assert (run.status, run.total("changed")) == (0, 0)
    assert on_controller("cut -d= -f2 /etc/slurm/slurmdbd-secret.conf") not in run.output
