"""The site `two-controllers`: which controller is active, and jobs from its login host."""

import functools

import jobs_site
from support import host, wait_until

INVENTORY = "inventories/two-controllers"
STORAGE = "/work/slurm"
run = functools.partial(jobs_site.run, inventory=INVENTORY)


def on_login(command):
    return host("cpu").check_output(f"cd / && runuser -u demo -- {command}")


def controller_in_charge(seen_from="ctl2"):
    """By the last byte of Slurm's heartbeat."""
    index = host(seen_from).run(f"tail --bytes=1 {STORAGE}/state/heartbeat | od -An -tu1").stdout.strip()
    return {"0": "ctl", "1": "ctl2"}.get(index)


def await_active(name, seconds=120):
    wait_until(lambda: controller_in_charge() == name and host("cpu").run("sinfo").rc == 0, seconds)


def await_both():
    await_active("ctl")
    wait_until(lambda: host("cpu").run("scontrol ping").stdout.count("is UP") == 2, 120)


def state_of(job):
    return on_login(f"squeue --noheader --states=all --jobs={job} --Format=State:")
