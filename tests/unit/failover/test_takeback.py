from types import SimpleNamespace

from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm import slurmctld
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm_conf import conf_text


def test_started_primary_is_asked_nothing_until_the_backup_has_stepped_down(tmp_path, monkeypatch):
    asked = []

    def attempt(command, **_options):
        asked.append(" ".join(command[:2]))
        primary = "UP" if asked.count("scontrol ping") > 2 else "DOWN"
        is_stopped = command[1] == "is-active" and "systemctl restart" not in asked
        pings = f"Slurmctld(primary) at a is {primary}\nSlurmctld(backup) at b is UP\n"
        return SimpleNamespace(ok=not is_stopped, stdout=pings)

    monkeypatch.setattr(slurmctld, "attempt", attempt)
    monkeypatch.setattr(slurmctld.time, "sleep", lambda _seconds: None)
    settings = conf_text.file_settings(f"SlurmctldHost=a\nSlurmctldHost=b\nStateSaveLocation={tmp_path}\n")
    slurmctld.Slurmctld().load(settings, restart=False)
    to_slurm = [each for each in asked if not each.startswith("systemctl")]
    assert to_slurm == ["scontrol ping"] * 3 + ["scontrol reconfigure", "sinfo --summarize"]


def test_missing_mailer_is_never_given_as_the_cause():
    assert slurmctld.complaints("error: Configured MailProg is invalid\nfatal: Invalid node\n") == "Invalid node"
