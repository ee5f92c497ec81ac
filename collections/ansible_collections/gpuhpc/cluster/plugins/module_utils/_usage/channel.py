"""One question and one answer between a host and the controller, each in a munge credential."""

from __future__ import annotations

import json
import re
import socket
from contextlib import suppress
from typing import Any

from .._base.errors import ClusterError
from .._base.runner import attempt
from . import usage_settings

WAIT_SECONDS = 10
# munge takes a payload of 1 MiB, and encodes it in base64.
MOST_BYTES = 1_500_000
Message = dict[str, Any]


def seal(message: Message, reader_uid: int) -> bytes:
    result = attempt(["munge", f"--restrict-uid={reader_uid}"], json.dumps(message), WAIT_SECONDS)
    if not result.ok:
        raise ClusterError(f"munge fails: {result.output}")
    return result.stdout.strip().encode() + b"\n"


def unseal(credential: bytes) -> tuple[int, Message]:
    """The sender's uid, and the message."""
    result = attempt(["unmunge", "--numeric", "--keys=UID"], credential.decode(errors="replace"), WAIT_SECONDS)
    if not (match := re.match(r"UID: +(\d+)\n+(\{.*)", result.stdout, re.DOTALL) if result.ok else None):
        raise ClusterError(f"munge rejects the message: {result.stderr.strip()}")
    return int(match[1]), json.loads(match[2])


def ask(question: Message) -> Message:
    """Of two controllers, only the active one's collector listens."""
    *others, last = ((host, usage_settings.read().port) for host in usage_settings.controller_addresses())
    for address in others:
        with suppress(ClusterError):
            return ask_at(address, question)
    return ask_at(last, question)


def ask_at(address: tuple[str, int], question: Message) -> Message:
    credential = seal(question, reader_uid=0)
    try:
        with socket.create_connection(address, WAIT_SECONDS) as connection, connection.makefile("rb") as stream:
            connection.sendall(credential)
            uid, answer = unseal(stream.readline(MOST_BYTES))
    except OSError as error:
        raise ClusterError(f"gpuhpc-collector does not answer at {address[0]}:{address[1]} ({error})") from None
    # Any user may take the port while the service is down.
    if uid != 0:
        raise ClusterError(f"The program at {address[0]}:{address[1]} is not root's.")
    return answer
