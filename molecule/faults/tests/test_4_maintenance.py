"""Disruptive changes, rolled through the nodes beside the one that keeps its job."""

from concurrent.futures import ThreadPoolExecutor

from busy_site import configure, root, run, site, state, summary_row, wait_for
from held_jobs import HeldJob, running_job
from support import validation_table, wait_until

from lab import gpus

NEW_DRIVER = {"nvidia_driver_branch": "595", "nvidia_driver_replace": True, "common_allow_reboot": True}
WAITING = "drained gpuhpc: waiting for maintenance"
KERNEL = "6.99.0-cloud-amd64"
OFFER_KERNEL = f"""
mkdir -p /srv/kernel/root/DEBIAN /srv/kernel/root/boot && cd /srv/kernel && touch root/boot/vmlinuz-{KERNEL} &&
printf 'Package: linux-image-cloud-amd64\\nVersion: 99\\nArchitecture: amd64\\nMaintainer: Lab\\nDescription: -\\n' \\
    > root/DEBIAN/control && dpkg-deb --build root kernel.deb &&
{{ cat root/DEBIAN/control; echo Filename: ./kernel.deb; echo Size: $(stat --format=%s kernel.deb)
  echo SHA256: $(sha256sum < kernel.deb | cut -c-64); }} > Packages &&
echo 'deb [trusted=yes] file:/srv/kernel ./' > /etc/apt/sources.list.d/kernel.list
"""


def loaded(node):
    return root(node, "cat /proc/driver/nvidia/version").split()[-1]


def boot_id(node):
    return root(node, "cat /proc/sys/kernel/random/boot_id")


def test_driver_rolls_through_after_the_jobs_and_resumes_no_admins_drain():
    old, job = loaded("n2"), running_job("--nodelist=n2 --gres=gpu:3")
    queued = HeldJob("--nodelist=n2 --gres=gpu:1")
    result = site("n2", "--tags=nvidia_driver", **NEW_DRIVER)
    assert (result.status, summary_row(result, "n2")) == (0, "ok busy reboot pending")

    root("ctl", "scontrol update NodeName=n3 State=DRAIN Reason='bad fan'")
    with ThreadPoolExecutor() as pool:
        rolling = pool.submit(run, "maintain", "--limit=n2,n3", **NEW_DRIVER)
        try:
            wait_until(lambda: state("n2") == WAITING or rolling.done(), 300)
            assert (loaded("n2"), loaded("n3")) == (old, old)
        finally:
            job.finish()
    assert rolling.result().status == 0
    assert (loaded("n2"), loaded("n3")) == ("595.91.07", "595.91.07")
    assert validation_table(rolling.result())["n2"]["GPUs"] == "passed"
    assert state("n3") == "drained bad fan"
    assert root("ctl", "scontrol show reservations") == "No reservations in the system"
    queued.devices()
    queued.finish()
    root("ctl", "scontrol update NodeName=n3 State=RESUME")


def test_driver_is_brought_up_to_date_within_its_branch():
    packages = " ".join(f"{name}=595.71.05-1" for name in ("libcuda1", "nvidia-driver-cuda", "nvidia-kernel-open-dkms"))
    root("n2", f"apt-get install --yes --allow-downgrades --allow-change-held-packages {packages}")
    result = run("maintain", "--limit=n2,n3", maintain_upgrade="driver", **NEW_DRIVER)
    assert result.status == 0
    assert "a reboot: driver 595.71.05 is installed and 595.91.07 loaded" in result.text
    assert summary_row(result, "n3") == "ok idle -"
    assert "595.71" not in root("n2", "dpkg --list")
    assert "libcuda1" in root("n2", "apt-mark showhold")
    assert (loaded("n2"), state("n2")) == ("595.91.07", "idle")


def test_kernel_waits_for_consent_to_reboot():
    root("cpu", OFFER_KERNEL)
    result = run("maintain", "--limit=cpu", maintain_upgrade="kernel")
    assert result.status != 0
    assert f"cpu needs a reboot: kernel {KERNEL} is installed" in result.text
    assert (configure("cpu").status, state("cpu")) == (0, "drained gpuhpc: being changed")
    assert run("maintain", "--limit=cpu", common_allow_reboot=True).status == 0
    assert (root("cpu", "cat /proc/sys/kernel/osrelease"), state("cpu")) == (KERNEL, "idle")


def test_failed_batch_stops_the_roll_and_a_second_run_continues(tmp_path):
    tasks = tmp_path / "firmware.yml"
    tasks.write_text("- ansible.builtin.shell: echo flashed >> /root/firmware\n")
    options = ("maintain", "--limit=n2,n3,n4")
    root("n3", f"touch /run/lab-ecc-{gpus.bus_id(0)}")
    result = run(*options, maintain_tasks=str(tasks))
    assert result.status != 0
    assert "n3 stays drained, and no further node is changed: GPU 0 has uncorrected ECC errors" in result.text
    assert (state("n2"), state("n3")) == ("idle", "drained gpuhpc: failed its validation after maintenance")
    assert root("n4", "ls /root") == ""

    root("n3", "rm /run/lab-ecc-*")
    booted = boot_id("n4")
    assert run(*options, maintain_tasks=str(tasks), maintain_batch_size=2).status == 0
    assert [root(node, "cat /root/firmware") for node in ("n2", "n3", "n4")] == ["flashed"] * 3
    assert boot_id("n4") == booted
    for node in ("n3", "n4"):
        wait_for(node, "idle")
