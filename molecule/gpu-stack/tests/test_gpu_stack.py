"""Two toolkits, modules, and an MPICH with CUDA, UCX and PMIx. `ctl` is also a node without a GPU."""

import re
import subprocess

import pytest
from support import (
    COLLECTION,
    MPI_PROGRAM,
    MPICH,
    MPICH_VERSION,
    as_user,
    host,
    playbook,
    put,
    ranks,
    try_as_user,
    validation_table,
)

from lab import hosts, tools

INVENTORY = "molecule/gpu-stack/inventory"


def batch(script, shebang="#!/bin/bash", before=":"):
    put("ctl", "job.sh", f"{shebang}\nset -euo pipefail\n{script}\n")
    return as_user("ctl", f"{before}; sbatch --quiet --wait --gres=gpu:1 --output=job.out job.sh; cat job.out")


@pytest.mark.parametrize("release", ["12.9.1", "13.0.2"])
def test_each_nvcc_compiles_a_kernel_in_a_batch_job(release):
    series = release.rpartition(".")[0]
    put("ctl", "kernel.cu", (COLLECTION / "roles/validate/files/kernel.cu").read_text())
    output = batch(
        f"module purge; module load cuda/{release}; nvcc -arch=sm_89 -o kernel kernel.cu; nvcc --version\n"
        'echo "built with $CUDA_HOME $CUDA_PATH"'
    )
    assert f"release {series}," in output
    assert output.endswith(f"built with /usr/local/cuda-{series} /usr/local/cuda-{series}")


def test_login_shell_has_the_sites_defaults():
    assert as_user("ctl", "module --terse list 2>&1").split() == ["cuda/12.9.1", f"mpich/{MPICH_VERSION}"]
    assert "cuda/13.0.2" in as_user("ctl", "module spider cuda 2>&1")


@pytest.mark.parametrize("shebang", ["#!/bin/bash", "#!/bin/bash -l"])
def test_job_keeps_the_module_that_was_loaded_before_sbatch(shebang):
    assert batch("command -v nvcc", shebang, before="module load cuda/13.0.2") == "/usr/local/cuda-13.0/bin/nvcc"


@pytest.fixture(scope="module")
def mpi_program():
    put("ctl", "world.c", MPI_PROGRAM)
    as_user("ctl", "module unload cuda && mpicc -o world world.c")
    return "./world"


def test_mpich_says_that_it_has_cuda_and_ucx():
    version = as_user("gpu01", "mpichversion")
    assert re.search(r"Device:\s+ch4:ucx", version)
    assert "--with-cuda=" in version
    symbols = as_user("gpu01", "nm --dynamic --undefined-only $MPI_HOME/lib/libmpi.so")
    assert "cudaPointerGetAttributes" in symbols
    assert host("gpu01").file(f"{MPICH}/lib/ucx/libuct_cuda.so").exists


def test_world_spans_a_node_without_a_gpu_under_pmix(mpi_program):
    output = as_user("ctl", f"module unload cuda; echo $SLURM_MPI_TYPE; srun --nodes=2 {mpi_program}")
    assert output.startswith("pmix\n")
    assert ranks(output) == [(0, 2, "ctl"), (1, 2, "gpu01")]


def test_no_world_hangs_at_its_end(mpi_program):
    """With MPICH 4.0.2 as it was released, a few in a hundred do."""
    script = f"salloc --quiet --nodes=2 sh -ec 'for _ in $(seq 100); do timeout 45 srun {mpi_program}; done'"
    assert len(ranks(host("ctl", "demo").check_output("bash --login -c %s < /dev/null", script))) == 2 * 100


def test_job_with_a_gpu_gets_gpu_support(mpi_program):
    """The simulated driver's library fails every call, which shows that MPICH made one."""
    host("gpu01").check_output("ln -s null /dev/nvidia9")
    try:
        result = try_as_user("ctl", f"srun --nodelist=gpu01 {mpi_program}")
    finally:
        host("gpu01").check_output("rm /dev/nvidia9")
    assert "CUDA driver is a stub library" in result.stderr


def test_mpiexec_points_to_srun():
    assert "Start the program with srun" in try_as_user("ctl", "mpiexec true").stderr


def test_infiniband_host_may_pin_memory():
    assert host("gpu01").file("/etc/security/limits.d/gpuhpc-memlock.conf").contains("memlock unlimited")
    assert host("gpu01").check_output("systemctl show --property=LimitMEMLOCK --value slurmd") == "infinity"
    assert not host("ctl").file("/etc/security/limits.d/gpuhpc-memlock.conf").exists


def test_selinux_policy_has_the_label_of_scratch():
    assert ":tmp_t:" in host("gpu01").check_output("matchpathcon -m dir /scratch")


def test_tags_alone_restore_that_label_and_let_sshd_ask_the_jobs():
    host("gpu01").check_output("semanage fcontext --delete --ftype=d /scratch")
    options = ("--limit=gpu01", "--tags=selinux,access,slurm_build")
    assert playbook("molecule/gpu-stack/inventory", "site.yml", *options, access_ssh_needs_job=True).status == 0
    assert ":tmp_t:" in host("gpu01").check_output("matchpathcon -m dir /scratch")
    assert "gpuhpc_slurm_adopt" in host("gpu01").check_output("semodule --list-modules").split()


@pytest.fixture
def nccl_as_a_site_module():
    prefix = tools.package("nccl", "2", "cuda-version=12.9")
    archive = subprocess.Popen(["tar", "-cC", prefix, "include", "lib"], stdout=subprocess.PIPE)
    unpack = "mkdir -p /opt/nccl /opt/modulefiles/nccl && tar -xC /opt/nccl --wildcards '*nccl*' '*libstdc++*'"
    subprocess.run([*hosts.ssh_command("gpu01"), unpack], stdin=archive.stdout, check=True)
    assert archive.wait() == 0
    module = "#%Module\nprepend-path CPATH /opt/nccl/include\nprepend-path LIBRARY_PATH /opt/nccl/lib"
    host("gpu01").check_output("echo %s > /opt/modulefiles/nccl/2", module)


def test_validation_names_the_transport_and_compiles_against_nccl(nccl_as_a_site_module):
    run = playbook(INVENTORY, "playbooks/validate.yml", validate_nccl="yes")
    assert run.status == 0
    assert validation_table(run)["gpu01"]["NCCL"] == "not run"
    assert "NCCL not run on gpu01: the kernel compiled, but" in run.text
    transport = r"ch4:ucx \([^)]*tcp\), built CUDA-aware"
    assert re.search(rf"MPI passed on ctl,gpu01: a world of 2 with the sum 3 over {transport}", run.text)
