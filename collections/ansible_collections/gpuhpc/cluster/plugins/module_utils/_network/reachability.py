"""Tells whether this host reaches an address, before anything of ours listens there."""

from __future__ import annotations

import socket
import time
from contextlib import suppress

from .._base.runner import attempt

# SSH's and slurmd's. A site's filter may pass only one of them, or only a ping.
PORTS = (22, 6818)
SECONDS = 3
# Type 8, code 0 and the checksum of those, with no id, number or data.
ECHO_REQUEST = bytes([8, 0, 0xF7, 0xFF, 0, 0, 0, 0])
ECHO_REPLY = 0


def answers_on(address: str, port: int) -> bool:
    try:
        socket.create_connection((address, port), timeout=SECONDS).close()
    except OSError as error:
        return isinstance(error, ConnectionRefusedError)
    return True


def answers_ping(address: str) -> bool:
    deadline = time.monotonic() + SECONDS
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_RAW, socket.IPPROTO_ICMP) as icmp:
        icmp.settimeout(SECONDS)
        icmp.connect((address, 0))
        icmp.send(ECHO_REQUEST)
        while time.monotonic() < deadline:
            packet = icmp.recv(1500)
            if packet[(packet[0] & 0xF) * 4] == ECHO_REPLY:
                return True
    return False


def is_reachable(address: str) -> bool:
    if answers_ping(address):
        return True
    # A new machine at an old address has another MAC address, which the kernel takes up to a minute to notice.
    attempt(["ip", "neighbour", "flush", "to", address])
    return answers_ping(address) or any(answers_on(address, port) for port in PORTS)
