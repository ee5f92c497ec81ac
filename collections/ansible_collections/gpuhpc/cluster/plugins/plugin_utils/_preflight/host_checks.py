"""Preflight checks of what one host presents."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from .._inventory.site import ADOPT, Host, Site, cluster_members

SUPPORTED_RELEASES = ("debian12", "debian13", "ubuntu22.04", "ubuntu24.04", "ubuntu26.04", "el9", "el10")
SUPPORTED_ARCHITECTURES = ("x86_64", "aarch64")
# munge rejects a credential from 300 s on. This leaves room for drift and for the error of the measurement.
LARGEST_SKEW_SECONDS = 120


def system(host: Host) -> Iterator[str]:
    facts = host.facts
    if facts["os"]["release"] not in SUPPORTED_RELEASES or facts["os"]["architecture"] not in SUPPORTED_ARCHITECTURES:
        yield (
            f"{facts['os']['name']} on {facts['os']['architecture']} is not supported. "
            "Install Debian 12 or 13, Ubuntu 22.04, 24.04 or 26.04, or EL 9 or 10, on x86_64 or aarch64."
        )
    if not facts["is_root"]:
        yield "Ansible does not become root. Give its user sudo, and do not set ansible_become to false."
    if not facts["has_systemd"]:
        yield "systemd does not run, as in most containers. Use a virtual machine or bare metal."
    for activity in facts["unsettled"]:
        yield f"{activity}. Let it end, or raise common_wait_seconds."


def slurm_account(host: Host) -> Iterator[str]:
    account = host.facts["slurm_account"]
    for kind, noun, command in (("uid", "user", "usermod -u"), ("gid", "group", "groupmod -g")):
        wanted = host.settings[f"common_slurm_{kind}"]
        if account[kind] not in (None, wanted):
            yield (
                f"the {noun} slurm has {kind} {account[kind]}, and all hosts need {wanted}. "
                f"Run `{command} {wanted} slurm`, or set common_slurm_{kind} for all hosts."
            )
        elif account[f"{kind}_owner"] not in (None, "slurm"):
            yield (
                f"{kind} {wanted}, meant for slurm, belongs to {account[f'{kind}_owner']}. "
                f"Set common_slurm_{kind} to an id that is free on all hosts."
            )


def against_controller(host: Host, site: Site) -> Iterator[str]:
    controller = site.hosts[site.controller]
    if abs(skew := host.facts["clock_offset"] - controller.facts["clock_offset"]) > LARGEST_SKEW_SECONDS:
        yield (
            f"its clock is {abs(skew)} s {'ahead of' if skew > 0 else 'behind'} {controller.name}'s, so munge would "
            "reject its messages. Set the wrong clock, for one with `chronyc makestep`."
        )
    if odd := [
        name for name in ("common_slurm_uid", "common_slurm_gid") if host.settings[name] != controller.settings[name]
    ]:
        yield f"{odd[0]} differs from {controller.name}'s. Set it once, for all hosts."
    is_unknown = not (controller.facts["recorded_controller"] or controller.facts["recorded_hosts"])
    has_unknown_jobs = host.facts["running_jobs"] and host.facts["slurm_node_name"] not in site.known_nodes
    if host.facts["is_slurm_node"] and (is_unknown or has_unknown_jobs):
        yield (
            f"it is a node of a cluster that {controller.name} has no records of, and an empty controller would abort "
            "its jobs. Restore the controller with playbooks/restore.yml. To start afresh, delete "
            "/etc/systemd/system/slurmd.service.d/gpuhpc.conf on the node."
        )


def image_blockers(host: Host, groups: Mapping[str, list[str]]) -> list[str]:
    """Why a host must not become an image, whose sealing deletes its keys and identity."""
    facts = host.facts
    if (
        host.name in cluster_members(groups)
        or facts["is_slurm_node"]
        or facts["recorded_controller"]
        or facts["is_login_host"]
    ):
        return ["it belongs to a cluster, and making an image would delete its keys. Use a fresh host."]
    if facts["runs_ansible"] and not host.settings["image_seal_this_machine"]:
        return [
            "it runs Ansible, and making an image deletes its SSH host keys and machine id. If it is the image's "
            "builder, set image_seal_this_machine to true."
        ]
    return []


def existing_cluster(host: Host, site: Site) -> Iterator[str]:
    path, takeover = host.facts["foreign_slurm"], host.facts["takeover"]
    if site.playbook == ADOPT:
        if path and host.facts["has_slurm_pam"] and host.settings["slurm_build_enabled"]:
            yield (
                "PAM uses a module of the old Slurm, and would lock everyone out without it. Take the pam_slurm lines "
                "out of /etc/pam.d; access_ssh_needs_job brings the rule back."
            )
        if host.name == site.controller and (absent := site.members - site.hosts.keys()):
            yield f"an adoption needs every host, and lacks {min(absent)}. Run it without --limit, with all hosts up."
    elif takeover and not takeover["is_complete"]:
        yield f"{takeover['playbook']} was cut short. Run it again."
    elif path and (host.settings["slurm_build_enabled"] or path.endswith(".conf")):
        yield f"{path} belongs to a Slurm that gpuhpc did not set up. {ADOPT} takes that cluster over; or remove it."


def blockers(host: Host, site: Site) -> list[str]:
    return [*system(host), *slurm_account(host), *against_controller(host, site), *existing_cluster(host, site)]
