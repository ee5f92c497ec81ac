import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._inventory.site import Host, Site
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._preflight import health_checks
from builders import ROLE_SETTINGS, facts


def complaint(**variables):
    hosts = {
        name: Host(name, facts(name), *ROLE_SETTINGS.of_host(own)) for name, own in (("ctl", {}), ("n1", variables))
    }
    try:
        for check in health_checks.checks(hosts["n1"], Site(hosts, "ctl", {}, list(hosts))):
            check()
        health_checks.check_burn_in(hosts["n1"].settings)
    except ClusterError as error:
        return str(error)
    return " ".join(hosts["n1"].setting_errors)


def test_settings_as_people_type_them():
    typed = {
        "health_webhook": "https://example.org:8443/a/B?c=d%20\n",
        "health_mail_to": "a+b@example.org, c@example.org",
    }
    assert complaint(**typed, health_mounts="/lustre/, /data", health_skipped_checks="pcie", health_repair="yes") == ""


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(
            ("health_webhook", each)
            for each in ("file:///secret", "https://a:secret@b/", "https://b/ secret", ["secret"])
        ),
        *(("health_mail_to", each) for each in ("secret", "secret@b\nBcc: c@d", ["secret@b"])),
        ("health_mounts", ["data"]),
        ("health_skipped_checks", ["PCI"]),
        ("health_repair_percent", 101),
        ("health_requeue", True),
        ("burn_in_matrix_size", 1000),
        ("burn_in_seconds", 0),
    ],
)
def test_bad_setting_is_named_and_no_secret_is_shown(name, value):
    assert (name in complaint(**{name: value}), "secret" in complaint(**{name: value})) == (True, False)
