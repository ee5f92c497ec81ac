"""gpuhpc-node: what a node does without Ansible, at boot, on timers and from Slurm's hooks."""

from __future__ import annotations

import argparse
import os
import sys
import syslog
import time
from pathlib import Path

from .._base.errors import ClusterError
from .._scratch import scratch
from .._slurm.slurmctld import Slurmctld

# For disks that appear late, and for agents that mount theirs in the background.
BOOT_PATIENCE_SECONDS = 60


def prepare_scratch() -> None:
    # The hooks start sooner without it.
    from .._scratch import scratch_setup

    settings = scratch.read_settings()
    deadline = time.monotonic() + BOOT_PATIENCE_SECONDS
    while True:
        try:
            outcome = scratch_setup.prepare(settings)
        except ClusterError:
            if time.monotonic() > deadline:
                raise
            time.sleep(5)
        else:
            sys.stdout.writelines(f"{line}\n" for line in [*outcome.steps, *outcome.refusals])
            return


def recreate_slices() -> None:
    from .._mig import mig_boot

    mig_boot.recreate()


def open_gpus() -> None:
    from .._gpu import nvml

    with nvml.opened() as library:
        for index in range(library.number("nvmlDeviceGetCount_v2")):
            library.device(index)


def await_device_files() -> None:
    from .._gpu import device_files

    device_files.wait()


def own_name() -> str:
    from .._slurm import host_slurm

    if not (name := host_slurm.node_name()):
        raise ClusterError("This host is no compute node.")
    return name


def report_lost_jobs() -> None:
    from .._health import lost_jobs

    lost_jobs.report(Slurmctld(), own_name())


def check_health(fatal_xids: list[int], seconds: int, metrics: str, clear_xids: bool) -> None:
    from .._fabric import node_ports
    from .._gpu import device_files, xids
    from .._health import health, health_settings

    name = own_name()
    settings = health_settings.read()._replace(fatal_xids=fatal_xids, timeout_seconds=seconds, metrics_folder=metrics)
    if clear_xids:
        xids.since_boot(is_cleared=True)
    faults = health.examine(health.expected_of(name), settings)
    health.report(Slurmctld(), name, faults, settings)
    device_files.restart_slurmd_once_they_are_back()
    for text in node_ports.moved_cables(node_ports.recorded()):
        syslog.syslog(syslog.LOG_WARNING, f"{text}. Run site.yml on {name} to record that.")
    health.refuse(faults)


def check_before_job(has_shards: bool) -> None:
    from .._health import job_checks

    job_checks.before_job(has_shards)


def check_after_job() -> None:
    from .._health import job_checks

    job_checks.after_job()


def watch_gpus() -> None:
    from .._repair import node_watch

    node_watch.run()


def coordinate_repairs() -> None:
    from .._repair import coordinator

    coordinator.run()


def guard_controller() -> None:
    from .._failover import guard

    guard.serve()


def check_controller_start() -> None:
    from .._failover import guard

    guard.refuse_unsafe_start()


def claim_gpus() -> None:
    from .._health import gpu_claims

    gpu_claims.claim(os.environ["SLURM_JOB_ID"], os.environ.get("SLURM_JOB_GPUS", "").replace(",", " ").split())


def undo_logins() -> None:
    from .._directory import login_files

    login_files.undo()


def sample_gpus() -> None:
    from .._usage import sampler

    sampler.run()


def collect_usage() -> None:
    from .._usage import collector

    collector.run()


def end_output() -> None:
    from .._reports import output_ending

    output_ending.append()


def mail_job(sender: str, domain: str, subject: str, typed: str) -> None:
    from .._reports import job_mail

    job_mail.send(sender, domain, subject, typed)


def make_enroot_folders() -> None:
    from .._containers import enroot_folders

    enroot_folders.start_job(*(int(os.environ[f"SLURM_JOB_{name}"]) for name in ("ID", "UID", "GID")))


def clean_enroot_folders() -> None:
    from .._containers import enroot_folders

    enroot_folders.end_job(*(int(os.environ[f"SLURM_JOB_{name}"]) for name in ("ID", "UID")))


def show_gpu_history(wanted: str) -> None:
    from .._repair import gpu_history

    sys.stdout.write(f"{gpu_history.report(wanted)}\n")


def reinstate(uuid: str) -> None:
    from .._repair import gpu_history

    gpu_history.reinstate(uuid)
    sys.stdout.write("Its failures so far no longer count. playbooks/repair.yml brings its node back.\n")


def refresh_names(address: str, own_names: list[str]) -> None:
    from .._network import hosts_file
    from .._slurm_conf import node_manifest

    if notes := node_manifest.read():
        hosts_file.rewrite(node_manifest.entries(notes, "host"), address, own_names)


def refresh_firewall(firewall: str, address: str) -> None:
    from .._network import firewalls
    from .._slurm_conf import node_manifest

    if networks := node_manifest.entries(node_manifest.read() or "", "peer"):
        firewalls.keep(firewall, "peers", address, networks, firewalls.ALL_PORTS, check_mode=False)


def refresh_imex(address: str) -> None:
    from .._fabric import imex_daemon

    imex_daemon.keep(address)


def prolog() -> None:
    if scratch.is_missing():
        from .._health import faults, health

        health.settle(Slurmctld(), os.environ["SLURMD_NODENAME"], [faults.Fault("scratch", scratch.MISSING)])
        raise ClusterError(scratch.MISSING)
    if top := scratch.working_top():
        job, uid, gid = (int(os.environ[f"SLURM_JOB_{name}"]) for name in ("ID", "UID", "GID"))
        scratch.start_job(top, job, os.environ["SLURM_JOB_USER"], uid, gid)


def epilog() -> None:
    if top := scratch.working_top():
        scratch.end_job(top, int(os.environ["SLURM_JOB_ID"]))


def enrol() -> None:
    from .._accounting import account_sync

    commands = account_sync.enrol().commands
    sys.stdout.writelines(f"{' '.join(command)}\n" for command in commands)


def dump_accounting() -> None:
    from .._accounting import accounting_settings, database_dumps

    sys.stdout.write(f"{database_dumps.dump(accounting_settings.read())}\n")


def restore_accounting(dump: Path) -> None:
    from .._accounting import accounting_settings, database_dumps

    previous = database_dumps.restore(accounting_settings.read(), dump)
    enrol()
    sys.stdout.write(f"Restored. What the database held before is in {previous}\n")


def back_up(folder: Path, keep: int, send: bool) -> None:
    from .._lifecycle import backup_sending, daily_backups

    sys.stdout.write(f"{(archive := daily_backups.write(folder, keep, Slurmctld()))}\n")
    if send:
        backup_sending.send(archive)


def send_backup(folder: Path) -> None:
    from .._lifecycle import backup_sending

    backup_sending.send_recent(folder, Slurmctld())


def main() -> None:
    parser = argparse.ArgumentParser(prog="gpuhpc-node")
    commands = parser.add_subparsers(required=True, metavar="ACTION")
    for action, purpose in (
        (prepare_scratch, "mount the ephemeral disks, and format blank ones; runs at boot"),
        (open_gpus, "have the driver make the GPUs' device files; runs at boot"),
        (await_device_files, "wait for the GPUs' device files; runs before slurmd"),
        (recreate_slices, "give the GPUs their MIG layout without a look at jobs; runs at boot"),
        (report_lost_jobs, "fail or requeue the jobs that died with the last boot; Slurm runs it"),
        (prolog, "make a job's scratch; Slurm runs it"),
        (epilog, "remove a job's scratch; Slurm runs it"),
        (make_enroot_folders, "make a user's folders for Enroot; Slurm runs it"),
        (clean_enroot_folders, "empty them after the user's last job; Slurm runs it"),
        (check_after_job, "drain this node if the job leaves a fault; Slurm runs it"),
        (watch_gpus, "find the GPUs' faults, and cure them; a service runs it"),
        (coordinate_repairs, "give nodes their turn to repair, and tell the admin; a service runs it"),
        (guard_controller, "stop slurmctld if the shared storage is lost; a service runs it"),
        (check_controller_start, "refuse a start that could make two active controllers; runs before slurmctld"),
        (claim_gpus, "wait until no other job has this job's GPUs; Slurm runs it"),
        (undo_logins, "take back a change of the logins that the admin's login has not proved; a timer runs it"),
        (sample_gpus, "measure the jobs' use of the GPUs; a service runs it"),
        (collect_usage, "store the jobs' use of the GPUs; a service runs it"),
        (end_output, "end a job's output with its use of the GPUs; Slurm runs it"),
        (enrol, "bring the accounts in line with their groups and budgets; a timer runs it"),
        (dump_accounting, "dump the accounting database; a timer runs it"),
    ):
        commands.add_parser(action.__name__.replace("_", "-"), help=purpose).set_defaults(action=action)
    restore = commands.add_parser("restore-accounting", help="replace the accounting database with a dump")
    restore.add_argument("dump", type=Path)
    restore.set_defaults(action=restore_accounting)
    backup = commands.add_parser("back-up", help="back up the controller; a timer runs it")
    backup.add_argument("folder", type=Path)
    backup.add_argument("--keep", type=int, required=True)
    backup.add_argument("--send", action="store_true", help="to daily_backup_host too")
    backup.set_defaults(action=back_up)
    recent = commands.add_parser("send-backup", help="back up to daily_backup_host alone; a timer runs it")
    recent.add_argument("folder", type=Path)
    recent.set_defaults(action=send_backup)
    health = commands.add_parser("health", help="drain or resume this node; /etc/slurm/hooks/health runs it")
    health.add_argument("--fatal-xids", type=int, nargs="*", required=True)
    health.add_argument("--seconds", type=int, required=True)
    health.add_argument("--metrics", required=True)
    health.add_argument("--clear-xids", action="store_true", help="forget the events so far, after a reset of the GPU")
    health.set_defaults(action=check_health)
    before = commands.add_parser("check-before-job", help="keep a job off a broken GPU; Slurm runs it")
    before.add_argument("--has-shards", action="store_true")
    before.set_defaults(action=check_before_job)
    mail = commands.add_parser("mail-job", help="send a job's mail, with its report; Slurm runs it")
    for name in ("sender", "domain", "subject", "typed"):
        mail.add_argument(name)
    mail.set_defaults(action=mail_job)
    history = commands.add_parser("gpu-history", help="show the GPUs' faults, and what a vendor asks for in a return")
    history.add_argument("wanted", nargs="?", default="", metavar="UUID|SERIAL|NODE")
    history.set_defaults(action=show_gpu_history)
    pardon = commands.add_parser("reinstate", help="let a retired GPU serve again")
    pardon.add_argument("uuid")
    pardon.set_defaults(action=reinstate)
    names = commands.add_parser("refresh-names", help="list the cluster in /etc/hosts; a path unit runs it")
    names.add_argument("--address", default="")
    names.add_argument("own_names", nargs="*")
    names.set_defaults(action=refresh_names)
    rules = commands.add_parser("refresh-firewall", help="let the jobs of all nodes in; a path unit runs it")
    rules.add_argument("firewall", choices=["firewalld", "ufw"])
    rules.add_argument("address")
    rules.set_defaults(action=refresh_firewall)
    imex = commands.add_parser("refresh-imex", help="give IMEX its peers; a path unit and the health check run it")
    imex.add_argument("address")
    imex.set_defaults(action=refresh_imex)
    os.umask(0o022)
    arguments = vars(parser.parse_args())
    try:
        arguments.pop("action")(**arguments)
    except ClusterError as error:
        raise SystemExit(f"gpuhpc-node: {error}") from None
