"""The `lab` command."""

import argparse
import os
import shlex
import signal
import sys
from pathlib import Path

from . import bench, demo, hosts, lanes
from .commands import LabError, say


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="lab", description="Test hosts with simulated GPUs.")
    commands = parser.add_subparsers(dest="action", required=True)
    commands.add_parser("demo", help="build the demo cluster and run jobs on it")
    measure = commands.add_parser("bench", help="hold the playbooks' speed and the NVLink guarantee to their targets")
    measure.add_argument("parts", nargs="*", help=f"only these of {', '.join(bench.PARTS)}")
    up = commands.add_parser("up", help="replace the lab with bare hosts for a site")
    up.add_argument("site")
    up.add_argument("hosts", nargs="*", help="start only these; inventories/lab then leaves the others out")
    up.add_argument("--profile", type=Path, help="give the GPU hosts the hardware that `make gpu-check` saved")
    up.add_argument("--built", action="store_true", help="start from the site's snapshot, if there is one")
    commands.add_parser("snapshot", help="keep the running cluster for `up --built`, unless its site has a snapshot")
    test = commands.add_parser("test", help="run lists of scenarios side by side")
    test.add_argument("lanes", nargs="+", help="each has the names of its scenarios, with spaces between")
    down = commands.add_parser("down", help="remove the hosts")
    down.add_argument("--purge", action="store_true", help="remove images, downloads and cached builds too")
    ssh = commands.add_parser("ssh", help="open a shell on a host, or run the command that follows --")
    ssh.add_argument("--user", default="root", help="root (the default), admin or demo; goes before the host")
    ssh.add_argument("host")
    ssh.add_argument("command", nargs=argparse.REMAINDER, help="a program and its arguments, or one shell line")
    return parser.parse_args()


def open_ssh(host: str, user: str, command: list[str]) -> None:
    # Whether argparse keeps the separator depends on Python's version.
    command = command[1:] if command[:1] == ["--"] else command
    ssh = hosts.ssh_command(host, user, terminal=sys.stdin.isatty() and sys.stdout.isatty())
    os.execvp("ssh", [*ssh, *([shlex.join(command)] if len(command) > 1 else command)])


def main() -> int:
    arguments = parse_arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        match arguments.action:
            case "demo":
                demo.run()
            case "bench":
                bench.run(arguments.parts)
            case "up":
                hosts.up(arguments.site, arguments.hosts, arguments.profile, arguments.built)
            case "snapshot":
                hosts.keep_snapshot()
            case "test":
                lanes.run(arguments.lanes)
            case "down" if arguments.purge:
                hosts.purge()
            case "down":
                hosts.down()
            case "ssh":
                open_ssh(arguments.host, arguments.user, arguments.command)
    except LabError as error:
        say(str(error))
        return 1
    except KeyboardInterrupt:
        say("interrupted")
        return 128 + signal.SIGINT
    return 0
