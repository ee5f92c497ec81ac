import pytest
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._inventory import directory_setting
from builders import findings

CA = "-----BEGIN CERTIFICATE-----\nQUJD\n-----END CERTIFICATE-----\n"
DIRECTORY = {"directory_uri": ["ldaps://ldap.example.org"], "directory_base": "dc=example,dc=org", "directory_ca": CA}
READER = {"directory_bind_dn": "cn=reader,dc=org"}


@pytest.mark.parametrize("typed", [CA.replace("\n", "\r\n"), CA.replace("\n", " "), f"\ufeffsubject=ours\n  {CA}"])
def test_certificate_as_people_paste_it(tmp_path, typed):
    (tmp_path / "ca.pem").write_text(typed)
    assert {directory_setting.pem(each, "ca") for each in (typed, str(tmp_path / "ca.pem"))} == {CA}


def test_whole_settings_pass():
    assert findings({**DIRECTORY, **READER, "directory_password": "s3cret"}).blockers == []


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({**DIRECTORY, "directory_uri": ["ldap.example.org"]}, "ldaps://HOST"),
        ({**DIRECTORY, "directory_base": "dc=org\nid_provider = files"}, "directory_base"),
        ({**DIRECTORY, "directory_ca": ""}, "directory_ca is neither"),
        ({**DIRECTORY, **READER}, "or neither"),
        ({**DIRECTORY, **READER, "directory_password": "s3cret\n"}, "one line"),
        ({**DIRECTORY, "directory_sssd_conf": {"ldap_tls_reqcert": "never"}}, "cannot set"),
        ({"slurm_rest_enabled": True, "slurm_rest_port": 80}, "a port of its own"),
        ({"slurm_rest_enabled": True, "slurm_rest_tls_port": 6821}, "a port of its own"),
        ({"slurm_rest_enabled": True, "slurm_rest_certificate": CA}, "slurm_rest_key is neither"),
        ({"daily_backup_host": "n1"}, "no user logs in to"),
        ({"daily_backup_host": "nowhere"}, "which the inventory lacks"),
        ({"daily_backup_minutes": 5}, "needs daily_backup_host"),
    ],
)
def test_bad_setting_is_named_and_the_password_is_not(variables, words):
    told = " ".join(findings(variables).blockers)
    assert (words in told, "s3cret" in told) == (True, False)
