import pytest
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._builds import container_packages
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._inventory.site import Host, Site
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._preflight import container_checks, setting_checks
from builders import ROLE_SETTINGS, facts, system


def blockers(variables, release="debian13"):
    host = Host("ctl", facts("ctl", os=system(release)), *ROLE_SETTINGS.of_host(variables))
    site = Site({"ctl": host}, "ctl", {"all": ["ctl"], "slurm_login": ["ctl"]}, ["ctl"])
    return " ".join(setting_checks.blockers(host, site))


def qos(**values):
    return {"accounting_qos": {"high": values}}


def account(**values):
    return {"accounting_accounts": {"lab": values}}


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        (qos(MaxWal=5), "has the key 'MaxWal'"),
        (qos(MaxWall="4h"), "Give a time"),
        (qos(GrpTRES="gpu=4"), "Write it like gres/gpu=4"),
        (qos(GrpTRES="cpu=1 set flags=x"), "Write it like"),
        (qos(Priority=-1), "whole number"),
        (qos(preemptible="maybe"), "true or false"),
        (qos(Preempt="low"), "Declare that QOS"),
        (qos(accounts=["lap"]), "which is no account"),
        ({"accounting_qos": {"normal": {"users": ["ada"]}}}, "every job without --qos gets it"),
        ({**qos(preemptible=True), "slurm_partitions": {"spare": {"preemptible": True}}}, "Keep one"),
        (account(parent="top"), "which is no account there"),
        (account(parent="lab"), "among its own parents"),
        *((account(max_gpu_hours=each), "a number above 0") for each in (0, "1e3", "100h", True)),
        (account(max_gpu_hours=1, period="monthly"), "Use one of day, week"),
        (account(period="month"), "no max_gpu_hours"),
        (account(MaxJobs=0), "from 1 up"),
        ({"mail_relay": "smtp://example.org"}, "HOST or HOST:PORT"),
        ({"mail_relay": "a.example.org", "mail_from": "a@b\nBcc: c"}, "an address"),
        ({"mail_relay": "a.example.org", "mail_relay_user": "me"}, "or neither"),
        ({"software_packages": ["vim; reboot"]}, "the names of packages"),
        ({"access_login_memory_percent": 0}, "from 1 to 100"),
        ({"enroot_pyxis_package": "pyxis.deb"}, "needs enroot_enabled"),
        ({"enroot_enabled": True, "enroot_pyxis_package": "https://example.org/p.deb"}, "enroot_pyxis_checksum"),
    ],
)
def test_bad_setting_is_named(variables, words):
    assert words in blockers(variables)


def test_enroot_on_el_asks_for_the_checksums_that_we_lack():
    assert "as `enroot-4.2.1-1.el8.x86_64.rpm: 64 hex digits`" in blockers({"enroot_enabled": True}, "el9")
    assert "enroot" not in blockers({"enroot_enabled": True})


@pytest.mark.parametrize("release", ["debian12", "debian13", "ubuntu22.04", "ubuntu24.04", "ubuntu26.04"])
def test_switch_alone_gives_a_package_that_the_bundle_holds(release):
    settings = ROLE_SETTINGS.of_host({})[0]
    for role, files in (("apptainer", container_packages.apptainer), ("enroot", container_packages.enroot)):
        bundled = container_packages.downloads(role, settings[f"{role}_mirror"], {}, ["x86_64"])
        wanted = {(file["source"], file["checksum"]) for file in files(system(release), settings)}
        assert wanted <= {(each["address"], each["checksum"]) for each in bundled}


@pytest.mark.parametrize(("version", "count"), [("24.11.6", 1), ("24.11.7", 0), ("25.05.1", 1), ("25.11.0", 0)])
def test_slurm_that_cannot_run_the_task_prolog_in_a_container_is_named(version, count):
    settings = ROLE_SETTINGS.of_host({"enroot_pyxis_package": "pyxis.deb", "slurm_build_version": version})
    assert len(list(container_checks.warnings(Host("ctl", facts("ctl"), *settings)))) == count
