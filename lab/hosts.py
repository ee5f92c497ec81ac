"""Starts, reaches and removes the lab's hosts."""

import json
import shutil
import signal
import socket
import subprocess
import time
import zlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from . import (
    commands,
    gpus,
    images,
    infiniband,
    machine,
    mirror,
    profiles,
    sites,
    snapshots,
    sources,
    standins,
    tools,
    vm,
)
from .commands import CONTAINER_LABEL, PODMAN, PREFIX, LabError, as_root, podman, podman_words, run, say
from .paths import (
    BUILDS,
    LAB,
    LEFT_OUT,
    MIRROR_FILES,
    NAME,
    NVML_HEADERS,
    OVERLAY,
    RUNNING,
    SITE,
    SNAPSHOTS,
    SSH_KEY,
    TOOLS,
)

SUBNET = f"10.213.{79 + zlib.crc32(NAME.encode()) % 170 if NAME else 77}"
GATEWAY = f"{SUBNET}.1"
FIRST_HOST = 10
HOME_VOLUME = f"{PREFIX}-home"
WORK_VOLUME = f"{PREFIX}-work"
START_TIMEOUT_SECONDS = 600
EPHEMERAL_DISK_SIZE = "256M"
# Never --privileged, which would show this machine's disks.
SYSTEM_OPTIONS = (
    "--systemd=always",
    "--cgroupns=private",
    "--cap-add=SYS_ADMIN,MKNOD,NET_ADMIN,NET_RAW,SYS_NICE,SYS_PTRACE,AUDIT_WRITE",
    "--security-opt=apparmor=unconfined",
    "--security-opt=label=disable",
    "--pids-limit=-1",
    "--shm-size=1g",
)
# Host keys are new at every start.
SSH_OPTIONS = "-o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o IdentitiesOnly=yes -o LogLevel=ERROR"


def describe_hardware(host: sites.Host, variables: Mapping[str, str]) -> Path:
    """Writes the folder that the host sees as /etc/lab."""
    folder = RUNNING / "hosts" / host.name
    shutil.copytree(RUNNING / "simulator", folder)
    for script in set(LAB.glob("*.sh")) - {LAB / "check-machine.sh"}:
        shutil.copy(script, folder)
    shutil.copy(NVML_HEADERS / "libcuda.so.1", folder)
    (folder / "kernel").write_text(host.kernel and f"{host.kernel}\n")
    (folder / "features").write_text("".join(f"{feature}\n" for feature in host.features))
    shutil.copy(SSH_KEY.with_suffix(".pub"), folder / "authorized_keys")
    (folder / "gpus").write_text(gpus.table(host.name, host.gpus, host.minors))
    has_switch = bool({"nvswitch", "nvlink5"} & set(host.features))
    (folder / "nvlinks").write_text(gpus.link_table(host.nvlink, len(host.gpus) if has_switch else 0))
    (folder / "mig-profiles").write_text(gpus.profile_table(host.gpus))
    (folder / "adapters").write_text(infiniband.adapter_table(host))
    (folder / "cpus").write_text(host.cpus)
    (folder / "memory-gb").write_text(str(host.memory_gb or ""))
    (folder / "peers.network").write_text(vm.peers_network(host))
    (folder / "device-major").write_text(f"{machine.GPU_DEVICE_MAJOR}\n")
    (folder / "driver-version").write_text(host.driver if host.gpus else "")
    proxy = f"http://{GATEWAY}:{mirror.PROXY_PORT}"
    (folder / "apt.conf").write_text(f'Acquire::http::Proxy "{proxy}";\nAcquire::http::Proxy::{GATEWAY} "DIRECT";\n')
    (folder / "dnf.conf").write_text(f"proxy={proxy}\n")
    (folder / "variables.json").write_text(json.dumps(variables))
    run("chmod", "-R", "a+rX", folder)
    return folder


def attach_ephemeral_disk(host: sites.Host) -> str:
    image = RUNNING / f"{host.name}.disk"
    run(str(machine.find_program("mkfs.ext4")), "-q", "-L", "ephemeral0", image, EPHEMERAL_DISK_SIZE)
    return run(*as_root("losetup", "--find", "--show", image)).decode().strip()


def start(host: sites.Host, address: str, variables: Mapping[str, str], image: str = "") -> None:
    # One rule per device: under a wildcard rule Slurm's denials have no effect.
    minors = gpus.device_minors(host.gpus)
    devices = [f"--device-cgroup-rule=c {machine.GPU_DEVICE_MAJOR}:{minor} rwm" for minor in minors]
    devices += ["--device-cgroup-rule=c 10:229 rwm"] * ("fuse" in host.features)
    # Its unit asks for that.
    devices += ["--cap-add=DAC_READ_SEARCH"] * ("sssd" in host.features)
    if host.ephemeral_disk:
        # lsblk lists nothing without that folder, which holds no device file.
        devices += [f"--device={attach_ephemeral_disk(host)}", "--security-opt=unmask=/sys/dev/block"]
    names = [f"--name={PREFIX}-{host.name}", f"--label={CONTAINER_LABEL}", f"--hostname={host.hostname or host.name}"]
    network = [f"--network={PREFIX}", f"--ip={address}", "--no-hosts", "--dns=none", "--http-proxy=false"]
    volumes = [f"--volume={describe_hardware(host, variables)}:/etc/lab:ro", f"--volume={HOME_VOLUME}:/home"]
    volumes += [f"--volume={WORK_VOLUME}:/work"] * host.shares_work
    volumes += [f"--volume={tools.pytorch()}:{tools.PYTORCH_ON_HOSTS}:ro"] if host.has_pytorch else []
    system = vm.run_options(host, address) if host.vm_disks else [*devices, *SYSTEM_OPTIONS]
    options = [*names, *network, *volumes, *system, *machine.run_options()]
    reboots = ["--restart=always"] if host.kernel else []
    podman("run", "--detach", *reboots, *options, image or images.ensure(host.image))


def wait_for_port(address: str, port: int, container: str) -> None:
    deadline = time.monotonic() + START_TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        # QEMU accepts connections before its guest does, so only SSH's greeting counts.
        with suppress(OSError), socket.create_connection((address, port), timeout=10) as probe:
            if port != 22 or probe.recv(3) == b"SSH":
                return
        time.sleep(0.3)
    subprocess.run(as_root(*PODMAN, "logs", "--tail=30", f"{PREFIX}-{container}"), check=False)
    raise LabError(f"{container} did not open port {port}. The end of its output is above.")


def overlay() -> dict[str, dict[str, str]]:
    """The running hosts' Ansible variables."""
    hosts: dict[str, dict[str, str]] = json.loads(OVERLAY.read_text()) if OVERLAY.exists() else {}
    return hosts


def left_out() -> list[str]:
    """The running site's hosts that were not asked for."""
    return LEFT_OUT.read_text().split() if LEFT_OUT.exists() else []


def ssh_command(name: str, user: str = "root", terminal: bool = False) -> list[str]:
    hosts = overlay()
    if name not in hosts:
        raise LabError(f"{name} is not running. Running hosts: {', '.join(hosts) or 'none; try `uv run lab up SITE`'}.")
    options = ["-F", "/dev/null", "-i", str(SSH_KEY), *SSH_OPTIONS.split(), *(["-t"] if terminal else [])]
    return ["ssh", *options, f"{user}@{hosts[name]['ansible_host']}"]


def output_of(name: str, command: str, stdin: str = "", user: str = "root") -> str:
    return run(*ssh_command(name, user), command, stdin=stdin.encode()).decode().strip()


def fill_caches(hosts: list[sites.Host]) -> None:
    with commands.alone("caches"):
        machine.prepare()
        mirror.fill()
        if any({"repositories", "runfile"} & set(host.standins) for host in hosts):
            standins.ensure()
        for host in hosts:
            images.ensure(host.image)
            standins.host_variables(mirror.files_address(GATEWAY), host.standins)


def volumes_of(hosts: list[sites.Host]) -> dict[str, str]:
    return {"home": HOME_VOLUME, **({"work": WORK_VOLUME} if any(host.shares_work for host in hosts) else {})}


def create(hosts: list[sites.Host], snapshot: snapshots.Snapshot | None) -> None:
    RUNNING.mkdir(parents=True)
    run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", SSH_KEY)
    mirror.build_simulator(RUNNING / "simulator")
    (RUNNING / "simulator/ib-network").write_text(infiniband.network(hosts))
    podman(
        "network", "create", "--internal", "--disable-dns", f"--subnet={SUBNET}.0/24", f"--gateway={GATEWAY}", PREFIX
    )

    files = mirror.files_address(GATEWAY)
    variables = mirror.variables(GATEWAY) | ({} if sources.USES_DEFAULTS else standins.variables(files))
    own = {host.name: {**standins.host_variables(files, host.standins), **host.variables} for host in hosts}
    addresses = {host.name: f"{SUBNET}.{number}" for number, host in enumerate(hosts, FIRST_HOST)}
    if snapshot:
        for volume in volumes_of(hosts).values():
            podman("volume", "create", volume)
        snapshot.restore_volumes(volumes_of(hosts))
    for host in hosts:
        start(host, addresses[host.name], variables, snapshot.image(host.name) if snapshot else "")
    # The gateway's address exists only once a host is attached.
    mirror.start(GATEWAY)
    wait_for_port(GATEWAY, mirror.PROXY_PORT, "mirror")

    shared = {
        **variables,
        "ansible_user": "admin",
        "ansible_connection": "ssh",
        "ansible_ssh_private_key_file": str(SSH_KEY),
        "ansible_ssh_common_args": SSH_OPTIONS,
    }
    # Only a virtual machine can mount NFS.
    if not any(host.vm_disks for host in hosts):
        shared["nfs_server"] = ""
    # No cpuset takes made-up cores.
    if any(host.cpus for host in hosts):
        shared["slurm_constrain_cores"] = "false"
    OVERLAY.write_text(
        json.dumps({host.name: {**shared, **own[host.name], "ansible_host": addresses[host.name]} for host in hosts})
    )
    for host in hosts:
        wait_for_port(addresses[host.name], 22, host.name)
        run(*ssh_command(host.name), "systemctl is-system-running --wait; true")
        if not snapshot:
            habits = " ".join(host.untidy)
            run(*ssh_command(host.name), f"sh /etc/lab/untidy.sh {habits} && {{\n{host.prepare or 'true'}\n}}")


def keep_snapshot() -> None:
    """Of the running lab, unless its site has one."""
    site = SITE.read_text()
    hosts = sites.load(site)
    snapshot = snapshots.Snapshot.of(site, hosts, SUBNET)
    if not snapshots.ARE_OFF and not snapshot.exists():
        snapshot.save({host.name: f"{PREFIX}-{host.name}" for host in hosts}, volumes_of(hosts))


def power(name: str, is_on: bool) -> None:
    podman("start" if is_on else "stop", f"{PREFIX}-{name}")
    if is_on:
        wait_for_port(overlay()[name]["ansible_host"], 22, name)


def cut_power(name: str) -> None:
    podman("kill", f"{PREFIX}-{name}")
    podman("wait", f"{PREFIX}-{name}")


def crash(name: str) -> None:
    cut_power(name)
    power(name, True)


def reimage(site: str, name: str, address: str = "") -> None:
    """Puts a bare host in the place of a running one, perhaps at another address."""
    [host], variables, folder = sites.load(site, [name]), overlay(), RUNNING / "hosts" / name
    address = variables[name]["ansible_host"] = address or variables[name]["ansible_host"]
    podman("rm", "--force", "--time=0", f"{PREFIX}-{name}")
    own = json.loads((folder / "variables.json").read_text())
    shutil.rmtree(folder)
    start(host, address, own)
    OVERLAY.write_text(json.dumps(variables))
    wait_for_port(address, 22, name)
    run(*ssh_command(name), "systemctl is-system-running --wait; true")


def save_image(name: str, image: str = images.SAVED) -> None:
    """Stops the host, and keeps its disk as an image."""
    podman("stop", f"{PREFIX}-{name}")
    podman("commit", f"{PREFIX}-{name}", image)


def provision_image() -> None:
    say("making the provisioned image, with playbooks/image.yml")
    up("image-builder")
    try:
        commands.playbook("molecule/image/hosts.ini", "playbooks/image.yml", {"apptainer_enabled": True})
        save_image("builder", images.ensure("provisioned"))
    finally:
        down()


def up(site: str, only: Collection[str] = (), profile: Path | None = None, built: bool = False) -> None:
    hosts = sites.load(site, only)
    hosts = profiles.apply(profile, hosts) if profile else hosts
    # A wrong setting stops here, before a running lab is removed.
    sources.chosen()
    fill_caches(hosts)
    if any(host.image == "provisioned" for host in hosts):
        with commands.alone("provisioning"):
            if not images.exists(images.ensure("provisioned")):
                provision_image()
    snapshot = snapshots.Snapshot.of(site, hosts, SUBNET) if built and not snapshots.ARE_OFF else None
    down()
    try:
        create(hosts, snapshot if snapshot and snapshot.exists() else None)
        SITE.write_text(site)
        LEFT_OUT.write_text(" ".join(host.name for host in sites.load(site) if only and host.name not in only))
    except BaseException:
        down()
        raise
    say(f"{site} is up: {', '.join(host.name for host in hosts)}")


def down() -> None:
    """Finds what to remove by label and name, so that it also clears a start that was cut short."""
    if not machine.find_program("podman"):
        return
    interrupt_handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        if containers := podman_words("ps", "--all", "--quiet", f"--filter=label={CONTAINER_LABEL}"):
            podman("rm", "--force", "--time=0", *containers)
        podman("volume", "rm", "--force", HOME_VOLUME, WORK_VOLUME)
        podman("network", "rm", "--force", PREFIX)
        for disk in RUNNING.glob("*.disk"):
            for device in run(*as_root("losetup", "--noheadings", "--output=NAME", "--associated", disk)).split():
                run(*as_root("losetup", "--detach", device.decode()))
        if RUNNING.exists():
            shutil.rmtree(RUNNING)
    finally:
        signal.signal(signal.SIGINT, interrupt_handler)


def purge() -> None:
    """Removes the images and caches too."""
    down()
    images.remove_all()
    podman("volume", "rm", "--force", mirror.PACKAGE_VOLUME)
    for folder in (MIRROR_FILES, BUILDS, NVML_HEADERS, TOOLS, SNAPSHOTS):
        if folder.exists():
            shutil.rmtree(folder)
