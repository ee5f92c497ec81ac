import json
import re

import pytest
from support import (
    MPI_PROGRAM,
    MPICH,
    as_user,
    host,
    playbook,
    put,
    ranks,
    sums,
    try_as_user,
    validation_table,
    wait_until,
)

from lab import demo

# The simulated GPUs have no driver behind them, so an open that the cgroup lets through ends in ENXIO.
OPEN_EACH_GPU = "for gpu in /dev/nvidia[0-9]; do cat $gpu 2>&1; done; true"


def device_errors(options):
    output = as_user("ctl", f"srun {options} sh -c 'echo own=$SLURM_STEP_GPUS; {OPEN_EACH_GPU}'")
    return re.search(r"own=(.*)", output)[1], dict(re.findall(r"/dev/nvidia(\d): (.*)", output))


def test_nodes_are_idle_with_typed_gpus_and_features():
    listing = as_user("ctl", "sinfo --noheader --Node --format='%N %P %G %f'")
    assert re.sub(r"\(S:0\)", "", listing).splitlines() == [
        "cpu01 all* (null) (null)",
        "gpu01 all* gpu:l40:2 l40,vram48gb,ada",
        "gpu02 all* gpu:h200_nvl:2 h200_nvl,vram141gb,hopper,mig_capable,mig_all-disabled",
    ]
    wait_until(lambda: as_user("ctl", "sinfo --noheader --format=%T") == "idle")


@pytest.mark.parametrize("node", ["gpu01", "gpu02"])
def test_job_opens_its_own_gpu_and_no_other(node):
    own, errors = device_errors(f"--nodelist={node} --gres=gpu:1")
    assert errors == {own: "No such device or address", str(1 - int(own)): "Operation not permitted"}


@pytest.mark.parametrize("node", ["gpu01", "gpu02"])
def test_job_without_gres_opens_no_gpu(node):
    assert device_errors(f"--nodelist={node}")[1] == dict.fromkeys("01", "Operation not permitted")


@pytest.mark.parametrize("request_", ["--gres=gpu:h200_nvl:2", "--gpus=2 --constraint=vram141gb"])
def test_gpus_are_chosen_by_type_or_memory(request_):
    assert as_user("ctl", f"srun {request_} nvidia-smi -L").count("NVIDIA H200 NVL") == 2


@pytest.mark.parametrize("gpus", [1, 2])
def test_gpu_job_gets_its_share_of_cpus_and_memory(gpus):
    cpus, memory = map(int, as_user("ctl", "sinfo --noheader --nodes=gpu01 --format='%c %m'").split())
    job = as_user("ctl", f"srun --nodelist=gpu01 --gres=gpu:{gpus} sh -c 'scontrol show job $SLURM_JOB_ID'")
    got_cpus, size, unit = re.search(r"AllocTRES=cpu=(\d+),mem=([\d.]+)([MG])", job).groups()
    assert gpus * (cpus // 2 - 1) <= int(got_cpus) <= gpus * cpus // 2
    assert float(size) * (1024 if unit == "G" else 1) == pytest.approx(gpus * memory / 2, rel=0.01)


def test_job_cannot_widen_its_cores():
    widen = "import os; os.sched_setaffinity(0, range(os.cpu_count())); print(len(os.sched_getaffinity(0)))"
    output = as_user("ctl", f"srun --cpus-per-task=1 sh -c 'echo $SLURM_CPUS_ON_NODE; python3 -c \"{widen}\"'")
    allocated, usable = output.split()
    assert usable == allocated


def test_job_over_its_memory_is_killed():
    fill = "python3 -c 'b\"x\" * (300 << 20)'"
    assert try_as_user("ctl", f"srun --mem=600M {fill}").rc == 0
    assert try_as_user("ctl", f"srun --mem=100M {fill}").rc != 0


@pytest.fixture(scope="module")
def mpi_program():
    put("ctl", "world.c", MPI_PROGRAM)
    as_user("ctl", "mpicc -o world world.c")
    return "./world"


@pytest.mark.parametrize(
    "launch",
    [
        "srun --nodelist=gpu[01-02] --ntasks-per-node=2 {}",
        "salloc --nodelist=gpu[01-02] --ntasks-per-node=2 mpiexec {}",
        "sbatch --wait --output=mpi.out --nodelist=gpu[01-02] --ntasks-per-node=2 --wrap='mpiexec {}' && cat mpi.out",
    ],
)
def test_mpi_world_spans_two_nodes_beside_docker0_and_behind_a_firewall(mpi_program, launch):
    output = as_user("ctl", launch.format(mpi_program))
    assert ranks(output) == [(0, 4, "gpu01"), (1, 4, "gpu01"), (2, 4, "gpu02"), (3, 4, "gpu02")]
    assert sums(output) == [10] * 4


def test_task_gets_its_own_nodes_interface_unless_the_user_names_one():
    launch = "srun --nodelist=cpu01,gpu01 --label printenv GLOO_SOCKET_IFNAME"
    from_a_node = as_user("ctl", f"sbatch -Q --wait --output=out --nodelist=cpu01,gpu01 --wrap='{launch}' && cat out")
    assert sorted(from_a_node.splitlines()) == ["0: eth0", "1: br-lan"]
    assert as_user("ctl", f"GLOO_SOCKET_IFNAME=own {launch}").count(": own") == 2


def test_srun_and_mpiexec_can_start_behind_the_firewall(mpi_program):
    for launch in ("srun --nodes=3", "salloc --nodes=3 mpiexec"):
        assert [size for _, size, _ in ranks(as_user("gpu02", f"{launch} {mpi_program}"))] == [3, 3, 3]


def test_mpirun_follows_an_uneven_allocation(mpi_program):
    output = as_user("ctl", f"salloc --nodes=3 --ntasks=4 sh -c 'mpirun {mpi_program}; srun hostname'")
    srun_hosts = [line for line in output.splitlines() if " " not in line]
    assert sorted(name for _, _, name in ranks(output)) == sorted(srun_hosts)
    assert len(srun_hosts) == 4


def test_cxx_and_fortran_programs_run():
    put("ctl", "world.cpp", MPI_PROGRAM)
    fortran = (
        "use mpi\ncall mpi_init(i)\ncall mpi_comm_size(mpi_comm_world, n, i)\nprint *, n\ncall mpi_finalize(i)\nend\n"
    )
    put("ctl", "size.f90", fortran)
    assert len(ranks(as_user("ctl", "mpicxx -o cxx world.cpp && srun --nodes=2 ./cxx"))) == 2
    assert as_user("ctl", "mpifort -o size size.f90 && srun --nodes=2 ./size").split() == ["2", "2"]


@pytest.mark.parametrize("name", ["ctl", "gpu01"])
def test_login_shell_finds_cuda_and_mpi(name):
    assert as_user(name, "command -v nvcc mpicc; echo $CUDA_HOME $LD_LIBRARY_PATH $CPATH").split() == [
        "/usr/local/cuda-13.0/bin/nvcc",
        f"{MPICH}/bin/mpicc",
        "/usr/local/cuda-13.0",
        f"{MPICH}/lib",
        f"{MPICH}/include:/usr/local/cuda-13.0/include",
    ]


def test_program_finds_the_toolkits_libraries_and_a_wheel_its_own():
    put("ctl", "shared.cu", "int main() { int version; return cudaRuntimeGetVersion(&version) < 0; }\n")
    as_user("ctl", "nvcc -cudart shared -o shared shared.cu && srun --nodelist=gpu01 ./shared")
    # Like PyTorch's libraries, it has a run path to those that pip put beside it.
    wheel = "mkdir -p wheel && cp $CUDA_HOME/lib64/libcudart.so.13 wheel && nvcc -cudart shared -o torch shared.cu"
    assert "/home/demo/wheel/libcudart" in as_user("ctl", f"{wheel} -Xlinker -rpath=$HOME/wheel && ldd torch")


def test_queue_can_be_read_as_json():
    assert "jobs" in json.loads(as_user("ctl", "squeue --json"))


def test_site_hooks_run():
    hook = "/etc/slurm/hooks/task-prolog.d/site"
    host("cpu01").check_output(f"printf '#!/bin/sh\\necho export HOOKED=yes\\n' > {hook} && chmod +x {hook}")
    try:
        assert as_user("ctl", "srun --nodelist=cpu01 printenv HOOKED") == "yes"
    finally:
        host("cpu01").check_output(f"rm {hook}")


def test_validate_passes_what_ran_and_says_what_did_not():
    job = as_user("ctl", "sbatch --parsable --nodelist=gpu02 --wrap='sleep 600'")
    try:
        wait_until(lambda: as_user("ctl", "squeue --noheader --format=%i:%T") == f"{job}:RUNNING")
        run = playbook("inventories/demo", "playbooks/validate.yml")
    finally:
        as_user("ctl", f"scancel {job}")
    assert run.status == 0
    assert {node: list(row.values()) for node, row in validation_table(run).items()} == {
        "cpu01": ["passed", "-", "-", *["passed"] * 4, "-", "-"],
        "gpu01": ["passed"] * 7 + ["not run"] * 2,
        "gpu02": ["passed"] + ["not run"] * 8,
    }
    assert "MPI passed on cpu01,gpu01: a world of 2 with the sum 3" in run.text
    assert "CUDA not run on gpu01: the kernel compiled, but the lab's GPUs are simulated" in run.text
    assert "CUDA not run on gpu02: the node is busy" in run.text


def test_validate_fails_when_the_kernel_cannot_run():
    wait_until(lambda: not as_user("ctl", "squeue --noheader"))
    run = playbook("inventories/demo", "playbooks/validate.yml", "--limit=gpu01", validate_no_kernel_reason="")
    assert run.status != 0
    assert {node: row["CUDA"] for node, row in validation_table(run).items()} == {"gpu01": "FAILED"}


def test_validate_passes_on_a_hardened_tmp_and_finds_a_closed_port():
    host("gpu02").check_output("iptables --insert INPUT --protocol tcp --dport 20000:29000 --jump REJECT")
    try:
        run = playbook("inventories/demo", "playbooks/validate.yml", "--limit=cpu01,gpu02")
    finally:
        host("gpu02").check_output("iptables --delete INPUT 1")
    row = validation_table(run)["gpu02"]
    assert (row["MPI"], row["PMIx"], row["ports"]) == ("passed", "passed", "FAILED")
    assert re.search(r"cpu01 cannot reach port \d+ of gpu02", run.text)


def test_open_mpi_of_the_distribution_runs_under_pmix(mpi_program):
    demo.install_open_mpi()
    as_user("ctl", "mpicc.openmpi -o open world.c")
    output = as_user("ctl", "srun --mpi=pmix --nodelist=gpu[01-02] --ntasks-per-node=2 ./open")
    assert ([size for _, size, _ in ranks(output)], sums(output)) == ([4] * 4, [10] * 4)
