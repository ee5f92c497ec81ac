"""What a user types in the first week."""

import re

import pytest
from group_site import attempt, output, refusal, running, shell, submit, succeed
from support import field, host, root, wait_until

OPEN_GPUS = "for each in /dev/nvidia[0-9]; do [ -r $each ] && echo $each; done; true"


@pytest.mark.parametrize("place", ["", "srun --nodelist=big01", "srun --nodelist=small01"])
def test_tools_are_there(place):
    tools = "python -c pass && git --version && curl -V && rsync -V && tmux -V && g++ --version && htop -V && pip -V"
    shell("ada", f"{place} sh -c '{tools}'")


@pytest.mark.parametrize(
    ("options", "models"),
    [("--gres=gpu:3", ["A100"] * 3), ("--gres=gpu:1 -C vram40gb", ["A100"]), ("--gres=gpu:2", ["L40"] * 2)],
)
def test_request_without_a_type_gets_whole_gpus(options, models):
    listing = shell("ada", f"srun {options} nvidia-smi -L")
    assert (re.findall(r"NVIDIA (A100|L40)", listing), "MIG" in listing) == (models, False)


@pytest.mark.parametrize("options", ["-N2 --gpus-per-node=2", "-w big01,small01 -N2 --gpus-per-node=1"])
def test_request_across_types_is_told_what_to_type(options):
    message = refusal("ada", f"srun {options} true")
    first, second = re.findall(r"(?:has|;) gpu:([\w-]+):", message)
    assert "Name a GPU type" in message
    assert shell("ada", f"srun --gres=gpu:{first}:1 hostname : --gres=gpu:{second}:1 hostname").count("01") == 2


def test_each_task_beside_slices_is_told_of_the_gpu_that_it_can_open():
    lines = shell("ada", f"srun -n3 --gpus-per-task=1 sh -c 'echo $CUDA_VISIBLE_DEVICES $({OPEN_GPUS})'").splitlines()
    assert len({line.split()[1] for line in lines}) == 3
    assert all(re.fullmatch(r"(0|GPU-\S+) /dev/nvidia\d", line) for line in lines), lines


def test_job_has_the_nodes_limit_of_open_files():
    limit = root("grep 'open files' /proc/$(systemctl show --value -p MainPID slurmd)/limits", "small01").split()[3]
    job = shell("ada", "ulimit -Sn 1024; sbatch --parsable -w small01 --wrap='ulimit -Sn; srun bash -c \"ulimit -Sn\"'")
    assert (output("ada", job).split(), int(limit) > 1024) == ([limit] * 2, True)


@pytest.mark.parametrize(
    ("outer", "inner"),
    [("", "--mem=200"), ("--mem=200", ""), ("--mem=9000", "--gres=gpu:1 --mem-per-gpu=300"), ("", "--gres=gpu:1")],
)
def test_job_of_a_job_calls_srun(outer, inner):
    job = output("ada", submit("ada", outer, f"sbatch --parsable {inner} --wrap='srun echo inside'"))
    assert output("ada", job) == "inside"


def test_script_array_and_scrontab_work():
    job = submit("ada", "--hold --array=1-2000", "echo remembered")
    wait_until(lambda: "echo remembered" in attempt("ada", f"sacct --batch-script --jobs={job}").stdout)
    assert "remembered" not in attempt("bob", f"sacct --batch-script --jobs={job}").stdout
    shell("ada", "echo '0 3 * * * true' > table && scrontab table")
    assert "BeginTime" in shell("ada", "squeue --me --noheader --format=%r | sort -u")
    shell("ada", "scrontab -r")


def test_shared_memory_goes_with_its_job_and_stays_for_the_users_other():
    jobs = [running("ada", "-w small01", "head -c 50M /dev/zero > /dev/shm/$SLURM_JOB_ID; sleep 3600") for _ in "ab"]
    root(f"scancel {jobs[0]}")
    wait_until(lambda: field(jobs[0], "State") == "CANCELLED")
    assert shell("ada", f"srun --overlap --jobid={jobs[1]} ls /dev/shm") == jobs[1]
    assert (shell("ada", "srun -w small01 ls /dev/shm"), root("find /dev/shm -user ada", "small01")) == ("", "")


def test_node_switches_its_shared_memory_only_when_idle():
    def private():
        return re.findall(r"NodeName=(\S+)", host("ctl").run("cat /etc/slurm/job_container.conf").stdout)

    succeed("--tags=slurm", slurm_private_shm=False)
    assert private() == []
    job = running("ada", "-w small01")
    assert "small01 may be running jobs, so slurm_private_shm waits" in succeed("--tags=slurm").text
    assert (private(), shell("ada", f"srun --overlap --jobid={job} hostname")) == (["big01"], "small01")
    shell("ada", "srun -w big01 touch /dev/shm/left")
    assert root("find /dev/shm -user ada", "big01") == ""
    root(f"scancel {job}")
    wait_until(lambda: field(job, "State") == "CANCELLED")
    succeed()
    assert private() == ["big01,small01"]


def test_user_logs_in_to_the_jobs_node_without_making_a_key():
    job = running("bob", "-w small01 --gres=gpu:1")
    assert shell("bob", f"ssh small01 '{OPEN_GPUS}'").count("nvidia") == 1
    assert "you have no active jobs" in refusal("bob", "ssh big01 true")
    assert re.fullmatch(r'from="[\d.]+" ssh-ed25519 \S+ gpuhpc-nodes', shell("bob", "grep from= .ssh/authorized_keys"))
    assert "gpuhpc_nodes" not in shell("bob", "ssh -G registry.example.org; ssh -G elsewhere; ssh -G ada@small01")
    assert field(job, "State") == "RUNNING"


@pytest.mark.parametrize(("user", "is_limited"), [("ada", True), ("admin", False), ("root", False)])
def test_users_of_the_controller_have_limits_and_admins_none(user, is_limited):
    limits = shell(user, "systemctl show --value --property=MemoryMax,CPUQuotaPerSecUSec user-$(id -u).slice").split()
    assert [limit != "infinity" for limit in limits] == [is_limited] * 2


def mails(text):
    return host("services").run("grep -rl %s /var/tmp/mail | xargs -r cat", text).stdout


def test_mail_reaches_the_relay_with_the_gpu_report():
    options = "--gres=gpu:l40:1 --mail-type=END --job-name=$'train\\nBcc: x@example.org'"
    job = submit("ada", options, "/etc/lab/gpu-load 15 '9000 60:80'")
    wait_until(lambda: mails(f"Job_id={job} "), 120)
    mail = mails(f"Job_id={job} ")
    assert re.search(r"(?m)^To: ada@example.org", mail), mail
    assert re.search(r"small01:\d +l40 +\d+% +8.8 GiB", mail), mail
    assert "\nBcc:" not in mail
    assert ":25 " not in root("ss --listening --tcp --numeric")


def test_mail_waits_out_an_outage_of_the_relay():
    root("systemctl stop opensmtpd", "services")
    job = submit("ada", "--mail-type=BEGIN --mail-user=-oQ/tmp,ada@elsewhere.example.org", "true")
    wait_until(lambda: "Connection refused" in root("mailq"))
    root("systemctl start opensmtpd", "services")
    wait_until(lambda: root("postqueue -f; mailq") == "Mail queue is empty")
    wait_until(lambda: "To: ada@elsewhere.example.org\n" in mails(f"Job_id={job} "))


def test_user_hears_of_what_cannot_be_had():
    assert "no runtime for --container" in refusal("ada", "sbatch --container=/tmp --wrap=true")
    succeed("--tags=mail", "--limit=ctl", mail_relay="")
    notice = attempt("ada", "sbatch --mail-type=END --wrap=true")
    root("echo '# stray' >> /etc/postfix/main.cf")
    assert "/etc/postfix/main.cf" in succeed("--tags=mail", "--limit=ctl").text
    assert (notice.rc, "This cluster sends no mail" in notice.stderr) == (0, True)


def test_profiling_is_one_switch():
    setting = host("small01").file("/etc/modprobe.d/gpuhpc-profiling.conf")
    assert not setting.exists
    succeed("--tags=software", "--limit=small01", software_profiling=True)
    assert (setting.contains("ProfilingToAdminUsers=0"), shell("ada", "srun -w small01 perf version")[:4]) == (
        True,
        "perf",
    )
    succeed("--tags=software", "--limit=small01")
    assert not setting.exists
