"""Preflight checks of the role slurm_rest's variables."""

from __future__ import annotations

import ssl
import tempfile

from ...module_utils._base.errors import ClusterError
from .._builds import slurm_plan
from .._builds.source_checks import require, require_own_port
from .._inventory.directory_setting import pem
from .._inventory.site import Host
from . import monitoring_checks

PORTS = ("slurm_rest_port", "slurm_rest_tls_port")
SLURMS_PORTS = (6817, 6818, 6819)


def check_certificate(certificate: str, key: str) -> None:
    text = pem(certificate, "slurm_rest_certificate") + pem(key, "slurm_rest_key", "PRIVATE KEY")
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(text)
        file.flush()
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(file.name, password="")
        except ssl.SSLError:
            raise ClusterError(
                "slurm_rest_key is not the key of slurm_rest_certificate, or has a passphrase."
            ) from None


def check(host: Host) -> None:
    settings = host.settings
    taken = [*SLURMS_PORTS, *(settings[name] for name in (*PORTS, *monitoring_checks.PORTS))]
    for name in PORTS:
        require_own_port(settings, name, taken)
    require(settings, "slurm_rest_token_seconds", r"[1-9]\d{0,8}", "a number of seconds")
    if settings["slurm_rest_certificate"] or settings["slurm_rest_key"]:
        check_certificate(settings["slurm_rest_certificate"], settings["slurm_rest_key"])
    is_our_rpm = host.facts["os"]["family"] == "RedHat" and not settings["slurm_build_prebuilt_dir"]
    choices = {"rpmbuild_args": settings["slurm_build_rpmbuild_args"], "pmix": False}
    if (
        is_our_rpm
        and settings["slurm_build_enabled"]
        and "--with jwt" not in slurm_plan.rpm_features(host.facts, choices)
    ):
        raise ClusterError("slurm_rest_enabled needs libjwt and an HTTP parser, which only EL 9 with EPEL has.")
