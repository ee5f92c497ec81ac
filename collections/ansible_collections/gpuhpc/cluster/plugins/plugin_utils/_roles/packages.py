"""Installs the packages that the inspection did not find, with apt or dnf."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from ...module_utils._host.host_packages import APT_PIN
from .host_calls import HostCalls
from .scope import File

# Daemons start and restart when their role says so. A policy-rc.d would do that too, but outlive a crash.
NO_RESTARTS = {"NEEDRESTART_SUSPEND": "1", "SYSTEMD_OFFLINE": "1"}


@dataclass(frozen=True)
class Request:
    packages: Sequence[str]
    # For dnf to enable.
    repositories: Sequence[str] = ()
    # It may end in -* for any release of a version.
    version: str = ""
    # apt's patterns for dependencies that share that version.
    relatives: str = ""

    def missing(self, installed: Mapping[str, str]) -> list[str]:
        return [
            name
            for name in self.packages
            if name not in installed or not fnmatchcase(installed[name], self.version or "*")
        ]


class PackageManager:
    def __init__(self, calls: HostCalls, templar: Any) -> None:
        self.calls, self.templar = calls, templar
        self.facts = calls.task_vars["ansible_facts"]["gpuhpc"]
        self.is_apt = self.facts["os"]["family"] == "Debian"

    def setting(self, name: str) -> Any:
        return self.templar.template(self.calls.task_vars[name])

    def apt(self, environment: Mapping[str, str], **arguments: Any) -> Any:
        arguments |= {
            "update_cache": True,
            "install_recommends": False,
            "lock_timeout": self.setting("common_wait_seconds"),
        }
        return self.calls.run(
            "ansible.builtin.apt", arguments, environment=[{**self.setting("common_proxy_environment"), **environment}]
        )

    def dnf(self, only_asks: bool = False, **arguments: Any) -> Any:
        arguments |= {"lock_timeout": self.setting("common_wait_seconds"), "use_backend": "dnf4"}
        keywords = {
            "environment": [self.setting("common_proxy_environment")],
            "check_mode": only_asks or self.calls.is_check,
        }
        return self.calls.run("ansible.builtin.dnf", arguments, not only_asks, **keywords)

    def install_with_apt(self, request: Request, missing: list[str]) -> None:
        needs_pin = bool(request.version and request.relatives)
        try:
            if needs_pin:
                # The first pin that fits wins, even over the version that the apt module is given.
                pin = f"Package: {request.relatives}\nPin: version {request.version}\nPin-Priority: 1001\n"
                self.calls.write(File(APT_PIN, pin.encode()), counts=False)
            names = [f"{name}={request.version}" for name in missing] if request.version else missing
            self.apt(NO_RESTARTS, name=names, allow_downgrade=bool(request.version))
        finally:
            if needs_pin:
                self.calls.run("ansible.builtin.file", {"path": APT_PIN, "state": "absent"}, counts=False)

    def install_with_dnf(self, request: Request, missing: list[str], **more: Any) -> None:
        names = [f"{name}-{request.version.removesuffix('-*')}" for name in missing] if request.version else missing
        options: dict[str, Any] = {
            "enablerepo": list(request.repositories),
            "install_weak_deps": False,
            "allow_downgrade": bool(request.version),
            **more,
        }
        # An old image's sshd refuses to start with a newer OpenSSL, which would lock the admin out.
        if "openssh-server" in self.facts["packages"]:
            transaction = self.dnf(only_asks=True, name=names, **options)
            if any("openssl-libs-" in line for line in transaction["results"]):
                openssh = [name for name in self.facts["packages"] if name.startswith("openssh")]
                self.dnf(name=openssh, state="latest", **options)
        self.dnf(name=names, **options)

    def install(self, request: Request) -> list[str]:
        """Returns those that it installed."""
        if self.facts["dpkg_was_interrupted"]:
            environment = {**self.setting("common_proxy_environment"), **NO_RESTARTS}
            self.calls.run("gpuhpc.cluster.dpkg_recovery", {}, environment=[environment])
        if not (missing := request.missing(self.facts["packages"])):
            return []
        if self.calls.is_check:
            # apt cannot even check without python3-apt, and a repository that an earlier task would add is not there.
            self.calls.changed = True
            self.calls.diffs.append({"prepared": f"install {', '.join(missing)}"})
            return missing
        changed_before, self.calls.changed = self.calls.changed, False
        (self.install_with_apt if self.is_apt else self.install_with_dnf)(request, missing)
        # An earlier role may have installed them since the inspection.
        installed = missing if self.calls.changed else []
        self.calls.changed |= changed_before
        return installed

    def install_files(self, files: Sequence[Mapping[str, Any]]) -> None:
        """Installs packages that lie on the host. Their checksum stands for a signature."""
        if not files or not self.calls.run("gpuhpc.cluster.package_files", {"files": list(files)})["has_work"]:
            return
        paths = [file["path"] for file in files]
        if self.calls.is_check:
            self.calls.changed = True
        elif self.is_apt:
            # One by one, because the module looks for what a file needs in the repositories alone.
            for path in paths:
                self.apt(NO_RESTARTS, deb=path)
        else:
            self.install_with_dnf(Request(paths), paths, disable_gpg_check=True)

    def upgrade(self, names: Sequence[str]) -> None:
        if self.is_apt:
            self.apt({"NEEDRESTART_SUSPEND": "1"}, name=list(names), state="latest")
        else:
            self.dnf(name=list(names), state="latest")
