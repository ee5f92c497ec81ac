import json
import socket

import pytest
import receivers
from ansible_collections.gpuhpc.cluster.plugins.module_utils._repair.notices import Outbox


def outbox(waiting=None, **settings):
    return Outbox(waiting or {}, {"webhook": "", "mail_to": "", "webhook_format": "json", **settings})


def flush(box):
    box.dispatch()
    for future in box.sending.values():
        future.result()
    box.collect()


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def test_slack_gets_text_that_stays_text_and_mail_gets_it_too(tmp_path):
    hook, mail = (receivers.serve(kind, tmp_path / kind.__name__) for kind in (receivers.Webhook, receivers.Mail))
    addresses = {"webhook": f"http://127.0.0.1:{hook.server_port}/", "mail_server": f"127.0.0.1:{mail.server_port}"}
    box = outbox(**addresses, webhook_format="slack", mail_to="admin@lab.invalid")
    box.add("drain", "n1", "<!channel>\nBcc: x")
    flush(box)
    flush(box)
    assert json.loads(hook.path.read_text())["text"].endswith(": &lt;!channel&gt;\nBcc: x")
    assert json.loads(mail.path.read_text())["subject"].endswith(": <!channel> Bcc: x")


def test_silent_receiver_delays_nothing_and_is_not_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        box = outbox(webhook=f"http://127.0.0.1:{silent.getsockname()[1]}/secret")
        box.add("drain", "n1", "first")
        box.dispatch()
        connection = silent.accept()[0]
        box.add("return", "n1", "second")
        box.collect()
        box.dispatch()
        connection.close()
    flush(box)
    assert [event["text"] for event in box.waiting["webhook"]] == ["first", "second"]
    log = capsys.readouterr().err
    assert ("takes no event" in log, "secret" in log, "127.0.0.1" in log) == (True, False, False)


def test_redirect_is_no_delivery(tmp_path, capsys):
    class Moved(receivers.Webhook):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(302)
            self.send_header("Location", "/login")
            self.end_headers()

        def do_GET(self):
            self.send_response(200)
            self.end_headers()

    box = outbox(webhook=f"http://127.0.0.1:{receivers.serve(Moved, tmp_path).server_port}/")
    box.add("drain", "n1", "first")
    flush(box)
    assert (len(box.waiting["webhook"]), "takes no event (302)" in capsys.readouterr().err) == (1, True)
