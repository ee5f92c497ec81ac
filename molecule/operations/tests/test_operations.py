"""Changes to a running cluster. The tests run in order, and each leaves the cluster working."""

import base64
import contextlib
import subprocess

from support import (
    MPI_PROGRAM,
    MPICH,
    MPICH_VERSION,
    SLURM_VERSION,
    as_user,
    host,
    playbook,
    put,
    ranks,
    validation_table,
    wait_until,
    without_plans,
)

from lab import hosts
from lab.paths import RUNNING

INVENTORY = "molecule/operations/inventory"
CONTROLLER, BY_ADDRESS, NODE = "ctl.example.org", "10.213.77.12", "node02.example.org"


def configure(limit, **variables):
    return playbook(INVENTORY, "site.yml", "--tags=slurm", f"--limit={limit}", **variables)


def sinfo(fields, node="node02"):
    return without_plans(as_user("login", f"sinfo --noheader --partition=gpu --nodes={node} --format='{fields}'"))


def slurm_conf():
    return host(CONTROLLER).file("/etc/slurm/slurm.conf").content_string


@contextlib.contextmanager
def running_job(options):
    job = as_user("login", f"sbatch --parsable {options} --wrap='sleep 900'")

    def state():
        return as_user("login", f"squeue --noheader --jobs={job} --format=%T")

    wait_until(lambda: state() == "RUNNING")
    try:
        yield
        assert state() == "RUNNING"
    finally:
        as_user("login", f"scancel {job}")
        wait_until(lambda: not as_user("login", "squeue --noheader"))


def test_names_and_settings_arrive_as_meant():
    assert as_user("login", "sinfo --noheader --format='%P %l %N'").splitlines() == [
        "gpu* 2:00:00 ip-10-213-77-12,node02",
        "spare infinite ip-10-213-77-12,node02",
    ]
    config = " ".join(as_user("login", "scontrol show config").split())
    assert "MaxArraySize = 777" in config
    assert "PrologFlags = Alloc,Contain,X11" in config
    assert slurm_conf().count("NodeName=") == 1
    assert host("login").service("sackd").is_running
    assert host("login").exists("qsub")
    assert not host(CONTROLLER).file("/opt/mpich").exists


def test_mpi_runs_where_node_and_host_names_differ():
    put("login", "world.c", MPI_PROGRAM)
    as_user("login", "mpicc -o world world.c")
    for launch in ("srun --nodes=2", "salloc --nodes=2 mpiexec"):
        assert ranks(as_user("login", f"{launch} ./world")) == [(0, 2, "ip-10-213-77-12"), (1, 2, "ubuntu")]


def test_validate_needs_no_shared_home():
    run = playbook(INVENTORY, "playbooks/validate.yml", validate_user="nobody")
    assert run.status == 0
    assert [row["MPI"] for row in validation_table(run).values()] == ["passed", "passed"]


def test_limited_run_keeps_other_nodes_the_settings_and_a_first_seen_name():
    before = slurm_conf()
    host(BY_ADDRESS).check_output("hostname renamed")
    assert configure(BY_ADDRESS).status == 0
    assert slurm_conf() == before


def test_busy_node_keeps_its_line_until_it_is_idle():
    memory = sinfo("%m")
    with running_job("--nodelist=node02 --gres=gpu:1"):
        run = configure("gpu_nodes", slurm_node_conf={"RealMemory": 1500})
        assert run.status == 0
        assert "node02 may be running jobs, so the changed definition is pending" in run.text
        assert sinfo("%m %T") == f"{memory} mixed"
        assert sinfo("%m %T", "ip-10-213-77-12") == "1500 idle"
    assert configure(NODE, slurm_node_conf={"RealMemory": 1500}).status == 0
    assert sinfo("%m %T") == "1500 idle"


def test_partition_with_a_job_is_not_removed():
    with running_job("--partition=spare"):
        run = configure(CONTROLLER, slurm_partitions={"gpu": {}})
    assert run.status != 0
    assert "Removing the partition spare would lose its jobs" in run.text


def test_an_admins_drain_survives_a_change():
    host(CONTROLLER).check_output("scontrol update NodeName=node02 State=DRAIN Reason='bad fan'")
    run = configure(NODE)
    assert run.status == 0
    assert "node02 takes no jobs (bad fan)" in run.text
    assert sinfo("%T %E") == "drained bad fan"
    host(CONTROLLER).check_output("scontrol update NodeName=node02 State=RESUME")


def test_lost_gpu_is_an_alarm_until_accepted():
    table = RUNNING / "hosts" / NODE / "gpus"
    table.write_text(table.read_text().splitlines(keepends=True)[0])
    run = configure(NODE)
    assert run.status != 0
    assert "1 of 2 recorded GPUs found" in run.text
    assert "-e slurm_accept_hardware=node02" in run.text
    assert sinfo("%T %E") == "drained gpuhpc: 1 of 2 recorded GPUs found"
    assert sinfo("%G").startswith("gpu:l40:2")

    assert configure(NODE, slurm_accept_hardware="node02").status == 0
    assert sinfo("%T %G").startswith("idle gpu:l40:1")


def test_key_from_a_vault_reaches_every_host_and_no_log(tmp_path):
    key = bytes(range(128, 256))
    (tmp_path / "password").write_text("lab")
    (tmp_path / "vault.yml").write_text(f"munge_key: {base64.b64encode(key).decode()}\n")
    password = f"--vault-password-file={tmp_path / 'password'}"
    subprocess.run(["ansible-vault", "encrypt", password, tmp_path / "vault.yml"], check=True, capture_output=True)
    run = playbook(INVENTORY, "site.yml", "--tags=munge", "-vvv", "--diff", password, "-e", f"@{tmp_path}/vault.yml")
    assert run.status == 0
    assert base64.b64encode(key).decode()[:40] not in run.output
    assert {host(name).file("/etc/munge/munge.key").content for name in hosts.overlay()} == {key}
    assert as_user("login", "srun --nodelist=node02 hostname") == "ubuntu"


def test_damaged_install_is_repaired_from_the_controller_without_a_cache():
    host(NODE).check_output(f"echo damaged > {MPICH}/bin/mpicc")
    run = playbook(INVENTORY, "site.yml", "--tags=mpich", f"--limit={NODE}", build_store_cache="")
    assert run.status == 0
    assert "Download the source" not in run.output
    assert f"mpicc for MPICH version {MPICH_VERSION}" in as_user(NODE, "mpicc -v 2>&1")


def fetch_packages(folder):
    archive = subprocess.run(
        [*hosts.ssh_command(CONTROLLER), "cd /var/lib/gpuhpc/repositories/slurm-* && tar --create *.deb"],
        check=True,
        capture_output=True,
    ).stdout
    subprocess.run(["tar", "--extract", "--directory", folder], input=archive, check=True)


def test_prebuilt_packages_are_taken_only_with_the_nvml_plugin(tmp_path):
    fetch_packages(tmp_path)
    options = (INVENTORY, "site.yml", "--tags=slurm_build", f"--limit={CONTROLLER}")
    variables = {"slurm_build_prebuilt_dir": str(tmp_path), "build_store_cache": ""}
    run = playbook(*options, **variables)
    assert run.status == 0
    assert "Download the source" not in run.output

    [main_package] = tmp_path.glob("slurm-smd_*.deb")
    subprocess.run(["dpkg-deb", "--raw-extract", main_package, tmp_path / "tree"], check=True)
    next((tmp_path / "tree").rglob("gpu_nvml.so")).unlink()
    subprocess.run(["dpkg-deb", "-Znone", "--build", tmp_path / "tree", main_package], check=True)
    run = playbook(*options, **variables)
    assert run.status != 0
    assert "The Slurm packages lack gpu_nvml.so" in run.text


def test_patches_apply_in_order_and_one_that_does_not_stops_the_build(tmp_path):
    patches = {
        "z-first": "--- /dev/null\n+++ b/SITE\n@@ -0,0 +1 @@\n+one\n",
        "a-second": "--- a/SITE\n+++ b/SITE\n@@ -1 +1 @@\n-one\n+two\n",
        "stale": "--- a/SITE\n+++ b/SITE\n@@ -1 +1 @@\n-one\n+three\n",
    }
    for name, text in patches.items():
        (tmp_path / name).write_text(text)
    paths = [str(tmp_path / name) for name in patches]
    run = playbook(INVENTORY, "site.yml", "--tags=slurm_build", f"--limit={CONTROLLER}", slurm_build_patches=paths)
    assert run.status != 0
    assert f"002-stale.patch does not apply to Slurm {SLURM_VERSION}" in run.text
    assert host(CONTROLLER).check_output(f"cat /var/lib/gpuhpc/work/*/slurm-{SLURM_VERSION}/SITE") == "two"


def test_controller_without_records_is_refused():
    host(CONTROLLER).check_output("mv /var/lib/gpuhpc/records /root/")
    run = playbook(INVENTORY, "playbooks/preflight.yml")
    host(CONTROLLER).check_output("mv /root/records /var/lib/gpuhpc/")
    assert run.status != 0
    assert f"{BY_ADDRESS}, {NODE}: it is a node of a cluster that {CONTROLLER} has no records of" in run.text
