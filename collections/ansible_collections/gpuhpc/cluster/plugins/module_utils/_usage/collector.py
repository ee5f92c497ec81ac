"""The controller's service gpuhpc-collector: takes the nodes' parts, and tells users of the jobs that they may see."""

from __future__ import annotations

import socketserver
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .._base import impersonation, service_loop, textfile
from .._base.errors import ClusterError
from .._failover import pair
from .._slurm import node_gpus, tables
from . import channel, cluster_metrics, filing, idle_jobs, parts, scrape_targets, usage_settings
from .channel import Message
from .spool import Run, Spool

FILING_SECONDS, IDLE_SECONDS, METRICS_SECONDS, CHARGE_SECONDS = 5, 5, 30, 2


def visible(runs: list[Run], uid: int) -> list[Run]:
    """Slurm decides, for it knows the operators and the accounts' coordinators."""
    if all(uid in (0, run.uid) for run in runs) or not usage_settings.are_jobs_private():
        return runs
    shown = {row["JobID"] for row in tables.squeue(["JobID"], "--states=all", prefix=impersonation.command_as(uid))}
    return [run for run in runs if run.uid == uid or str(run.job) in shown]


def describe(run: Run, has_details: bool) -> Message:
    found = run.summarize()
    return {
        "job": run.job,
        "start": run.start,
        "final_parts": run.final_parts,
        "summary": found.encode() if has_details else found.encode().rpartition(":")[0] + ":",
    }


def answer(spool: Spool, uid: int, question: Message) -> Message:
    if "parts" in question:
        if uid != 0:
            raise ClusterError(f"The user {uid} has sent measurements, which only root may do.")
        for content in question["parts"]:
            spool.add(parts.from_content(content, "from a node"))
        return {"kept": True}
    job = question.get("job")
    runs = visible([run for run in spool.runs() if job in (None, run.job)], uid)
    return {"runs": [describe(run, has_details=job is not None) for run in runs]}


class Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True
    request_queue_size = 1024
    spool: Spool

    def handle_error(self, request: Any, client_address: Any) -> None:
        sys.stderr.write(f"{client_address[0]}: {sys.exc_info()[1]!s:.200}\n")


class Handler(socketserver.StreamRequestHandler):
    timeout = channel.WAIT_SECONDS
    server: Server

    def handle(self) -> None:
        uid, question = channel.unseal(self.rfile.readline(channel.MOST_BYTES))
        self.wfile.write(channel.seal(answer(self.server.spool, uid, question), uid))


def own_address() -> str:
    return member.address if (member := pair.read()) else usage_settings.controller_addresses()[0]


def run() -> None:
    pair.await_charge()
    settings, spool, address = usage_settings.read(), Spool(), own_address()
    clerk, watch = filing.Clerk(spool), idle_jobs.IdleWatch(settings.idle_limits)

    def write_metrics() -> None:
        if settings.metrics_folder:
            unfiled = len(set(clerk.waiting()) - clerk.unrecorded) if filing.has_database() else 0
            text = textfile.render(cluster_metrics.samples(node_gpus.read(), unfiled))
            textfile.replace(Path(settings.metrics_folder, cluster_metrics.NAME), text)

    try:
        server = Server((address, settings.port), Handler)
    except OSError as error:
        raise ClusterError(
            f"Cannot listen at {address}:{settings.port}: {error.strerror}. See gpu_usage_port."
        ) from None
    server.spool = spool
    # Each in a thread, for a database that hangs must not stop the others.
    duties: list[tuple[Callable[[], None], int]] = [
        (server.serve_forever, 1),
        (clerk.step, FILING_SECONDS),
        (lambda: watch.step(spool.runs()), IDLE_SECONDS),
        (write_metrics, METRICS_SECONDS),
        (scrape_targets.Targets().step, FILING_SECONDS),
    ]
    threads = [threading.Thread(target=service_loop.forever, args=duty, daemon=True) for duty in duties]
    for thread in threads:
        thread.start()
    # systemd then starts it again.
    while all(thread.is_alive() for thread in threads) and own_address() == address and pair.is_in_charge():
        threads[0].join(CHARGE_SECONDS)
