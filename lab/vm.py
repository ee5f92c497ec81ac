"""A host that is a virtual machine, emulated by QEMU inside a container."""

from . import images, sites
from .commands import PREFIX, podman


def mac_address(host: sites.Host) -> str:
    return f"52:54:00:77:00:{int(host.vm_address.rpartition('.')[2]):02x}"


def peers_network(host: sites.Host) -> str:
    """For systemd-networkd. QEMU's own network gives every machine the same address."""
    return host.vm_address and f"[Match]\nMACAddress={mac_address(host)}\n[Network]\nAddress={host.vm_address}/24\n"


def run_options(host: sites.Host, address: str) -> list[str]:
    peers = host.vm_address and f"socket,mcast=239.213.78.1:7800,localaddr={address},mac={mac_address(host)}"
    guest = f"--mount=type=image,source={images.ensure('guest')},destination=/guest,rw=true"
    return [
        guest,
        f"--env=VM_DISKS={' '.join(host.vm_disks)}",
        f"--env=VM_PEERS={peers}",
        "--restart=always",
        "--security-opt=label=disable",
    ]


def outside(name: str, *command: str) -> str:
    """Runs a command beside the machine, in the folder of its disks."""
    return podman("exec", f"{PREFIX}-{name}", *command).decode()


def change_disks(name: str, order: list[str], wiped: list[str]) -> None:
    """Takes effect at the next boot."""
    outside(name, "sh", "-c", 'echo "$0" > order && rm -f "$@"', " ".join(order), *(f"{disk}.disk" for disk in wiped))
