"""Apptainer and the registry are real. Enroot and Pyxis are stand-ins, which start no container."""

import re
import subprocess
from pathlib import Path

import pytest
from group_site import EXAMPLES, IMAGE, INVENTORY, output, running, shell, site, succeed
from support import host, playbook, root, snapshot, wait_until

from lab import hosts, images
from lab.commands import PODMAN, as_root

# The simulated driver reads its GPUs from that folder.
SIMULATOR = "export APPTAINER_BIND=/etc/lab"


@pytest.fixture(scope="module", autouse=True)
def image():
    target = IMAGE.replace("registry.example.org", hosts.overlay()["services"]["ansible_host"])
    push = [*PODMAN, "push", "--tls-verify=false", images.ensure("trixie"), target]
    subprocess.run(as_root("env", "no_proxy=*", "NO_PROXY=*", *push), check=True)
    shell("ada", f"apptainer pull --force debian.sif docker://{IMAGE}", 300)


def test_guides_script_gives_a_container_the_jobs_gpu_and_no_other():
    job = shell("ada", f"{SIMULATOR}; sbatch --parsable {EXAMPLES}/container.sbatch docker://{IMAGE}")
    assert output("ada", job, "container", 240).count("UUID") == 1


def test_container_has_scratch_the_shares_and_the_caches():
    inside = "mktemp && mkdir -p $HF_HOME && touch $HF_HOME/seen $USER_SCRATCH/seen ~/seen && echo $HF_HOME"
    temporary, cache = shell("ada", f"srun -w big01 apptainer exec debian.sif sh -c '{inside}'").split()
    assert (temporary.startswith("/scratch/gpuhpc/jobs/"), cache) == (True, "/work/ada/.cache/huggingface")
    shell("ada", f"ls {cache}/seen ~/seen && apptainer exec debian.sif ls {cache}/seen")


def test_mpi_program_runs_in_containers_on_two_nodes():
    job = shell("ada", f"sbatch --parsable {EXAMPLES}/mpi.sbatch")
    assert sorted(output("ada", job, "mpi").splitlines()) == ["rank 0 of 2", "rank 1 of 2"]
    shell(
        "ada",
        "mkdir -p lib && cp --dereference $(ldd hello | awk '$3 ~ /^\\// && $1 !~ /^lib[cm].so/ { print $3 }') lib",
    )
    ranks = shell("ada", "srun -N2 apptainer exec --env LD_LIBRARY_PATH=$HOME/lib debian.sif ./hello")
    assert sorted(ranks.splitlines()) == ["rank 0 of 2", "rank 1 of 2"]


def enroot(options):
    return re.findall(r"(\w+)=(.*)", shell("ada", f"srun {options} enroot"))


def test_enroot_has_its_hooks_and_the_users_folders_on_scratch():
    found, uid = enroot("-w big01 --gres=gpu:1"), root("id -u ada")
    assert {("ENROOT_DATA_PATH", f"/scratch/gpuhpc/enroot/{uid}/data"), ("NVIDIA_VISIBLE_DEVICES", "all")} <= set(found)
    assert [value for key, value in found if key == "STANDIN_HOOK"] == ["pmi", "pytorch"]
    assert ("PMI_SIZE" in dict(found), "PMI_RANK" in dict(found)) == (True, False)
    assert dict(enroot("-w small01"))["NVIDIA_VISIBLE_DEVICES"] == "void"
    assert dict(enroot("--gres=gpu:a100_3g.20gb:1"))["NVIDIA_VISIBLE_DEVICES"].startswith("MIG-")
    assert host("big01").package("libnvidia-container-tools").is_installed


def test_enroots_folders_are_emptied_after_the_users_last_job():
    job = running("ada", "-w big01")
    shell(
        "ada", "srun -w big01 sh -c 'cd /run/gpuhpc/enroot/$(id -u) && touch data/kept cache/kept && ln -s /etc data'"
    )
    kept = "find /scratch/gpuhpc/enroot -name kept -printf '%h\\n' | xargs -rn1 basename | sort"
    assert root(kept, "big01").split() == ["cache", "data"]
    root(f"scancel {job}")
    wait_until(lambda: root(kept, "big01") == "cache")


def test_srun_takes_an_image():
    assert shell("ada", "srun -N2 --container-image=debian printenv STANDIN_IMAGE").split() == ["debian"] * 2
    assert "UUID" in output("ada", shell("ada", f"sbatch --parsable {EXAMPLES}/pyxis.sbatch"), "pyxis")


@pytest.mark.parametrize("name", ["site.yml", "playbooks/upgrade.yml"])
def test_pyxis_of_another_slurm_stops_the_run_before_anything_changes(name):
    own = Path(hosts.overlay()["ctl"]["enroot_pyxis_package"])
    wrong, before = own.with_name("nvslurm-plugin-pyxis_23.11_amd64.deb"), snapshot("ctl", "big01")
    # Another build would stop the daemons.
    run = playbook(INVENTORY, name, enroot_pyxis_package=str(wrong), slurm_build_cflags="-O0")
    assert (run.status, "was built for Slurm 23.11" in run.text) == (2, True)
    assert sorted(snapshot("ctl", "big01") ^ before) == []
    assert shell("ada", "srun --container-image=debian printenv STANDIN_IMAGE") == "debian"


def test_without_a_package_srun_knows_no_such_option():
    succeed("--tags=enroot", enroot_pyxis_package="")
    assert "unrecognized option" in shell("ada", "srun hostname && ! srun --container-image=debian true 2>&1")
    assert site("--tags=enroot").status == 0


def test_bundle_holds_both(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    assert playbook(INVENTORY, "playbooks/bundle.yml", bundle_dest=str(tmp_path)).status == 0
    root("dpkg --purge apptainer enroot+caps enroot && rm /var/cache/gpuhpc-[ae]*.deb", "small01")
    nowhere = {
        f"{role}_mirror": f"{hosts.overlay()['ctl'][f'{role}_mirror']}/nothing" for role in ("apptainer", "enroot")
    }
    succeed("--tags=apptainer,enroot", "--skip-tags=slurm", "--limit=small01", common_bundle=str(tmp_path), **nowhere)
    shell("ada", "srun -w small01 sh -c 'apptainer exec debian.sif ls /work/ada && enroot'")
