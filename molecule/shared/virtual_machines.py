"""Reboots of the lab's virtual machines, and builds that are too slow inside them."""

from support import boot_id, host, playbook, wait_until

PATIENCE_SECONDS = 600


def reboot(name, how="systemctl reboot"):
    before = boot_id(name)
    host(name).check_output(f"systemd-run --on-active=2 --timer-property=AccuracySec=1 {how}")
    wait_until(lambda: boot_id(name) not in (before, ""), PATIENCE_SECONDS)


def build_slurm_outside(folder):
    (folder / "hosts.ini").write_text("[slurm_controller]\nbuilder\n[slurm_compute]\nbuilder\n")
    variables = {f"{role}_enabled": False for role in ("cuda", "mpich")}
    assert playbook(folder / "hosts.ini", "site.yml", "--tags=slurm_build", **variables).status == 0
