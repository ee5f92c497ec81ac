"""Mounts the cluster's shares, and never over files that would be lost from sight."""

from __future__ import annotations

import itertools
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .._base.errors import ClusterError
from .._base.runner import attempt, run
from . import hidden_files

MOST_FILES_NAMED = 8
OUR_BLOCK = re.compile(r"^# BEGIN gpuhpc.cluster shares$.*?^# END gpuhpc.cluster shares$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Share:
    mount_point: Path
    folder: str
    # None on the server itself.
    server: str | None
    options: str

    @property
    def source(self) -> str:
        return f"{self.server}:{self.folder}" if self.server else self.folder

    @property
    def fstab_line(self) -> str:
        # With bg, systemd tries until the server is up, and the boot does not wait.
        how = f"nfs {self.options},bg,nofail,_netdev" if self.server else "none bind,nofail"
        return f"{self.source} {self.mount_point} {how} 0 0"

    def mount(self, target: Path) -> None:
        how = ["--types=nfs", f"--options={self.options},retry=1"] if self.server else ["--bind"]
        if not (result := attempt(["mount", *how, self.source, str(target)], timeout=300)).ok:
            raise ClusterError(
                f"Cannot mount {self.source}: {result.output} Check that the server exports it to this host, and "
                "that its port 2049 is open."
            )

    def is_mounted(self) -> bool:
        if not self.server:
            return self.mount_point.exists() and Path(self.folder).exists() and self.mount_point.samefile(self.folder)
        return self.current_source() == self.source

    def current_source(self) -> str | None:
        sources = attempt(["findmnt", "--noheadings", "--output=SOURCE", f"--mountpoint={self.mount_point}"]).stdout
        return next(reversed(sources.split()), None)

    def refuse_to_hide(self) -> None:
        if other := self.current_source():
            raise ClusterError(
                f"{self.mount_point} holds {other}, which {self.source} would hide. Unmount it and "
                "remove its line from /etc/fstab, or take it out of nfs_shares."
            )
        if not self.mount_point.exists() or not any(self.mount_point.iterdir()):
            return
        # Not a TemporaryDirectory, whose clean-up would empty the share if the unmount failed.
        trial = Path(tempfile.mkdtemp(dir="/run"))
        try:
            self.mount(trial)
            try:
                lost = list(itertools.islice(hidden_files.hidden(self.mount_point, trial), MOST_FILES_NAMED))
            finally:
                run(["umount", str(trial)])
        finally:
            trial.rmdir()
        if lost:
            raise ClusterError(
                f"Mounting {self.source} would hide files that it lacks or holds otherwise: "
                f"{', '.join(map(str, lost))}. Nothing was mounted. "
                f"Copy them there with their owners, or move them out of {self.mount_point}."
            )


def sites_mount_points(fstab: str) -> set[Path]:
    rows = (line.split() for line in OUR_BLOCK.sub("", fstab).splitlines())
    return {Path(row[1]) for row in rows if len(row) > 1 and not row[0].startswith("#")}


def converge(shares: list[Share], fstab: str, check_mode: bool) -> tuple[list[Share], str]:
    """Returns those that it mounted, and the lines for fstab."""
    sites = sites_mount_points(fstab)
    missing = [share for share in shares if not share.is_mounted() and share.source != str(share.mount_point)]
    for share in missing:
        if share.mount_point in sites:
            raise ClusterError(f"/etc/fstab has a line for {share.mount_point}. Remove it, or that share.")
        if not check_mode:
            share.refuse_to_hide()
    for share in [] if check_mode else missing:
        share.mount_point.mkdir(mode=0o755, parents=True, exist_ok=True)
        share.mount(share.mount_point)
    ours = [share for share in shares if share.mount_point not in sites and share.source != str(share.mount_point)]
    return missing, "\n".join(share.fstab_line for share in ours)
