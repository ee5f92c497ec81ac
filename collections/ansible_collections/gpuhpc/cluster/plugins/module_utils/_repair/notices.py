"""Sends events to the admin's webhook and mail address. No message or log names those."""

from __future__ import annotations

import html
import json
import smtplib
import socket
import sys
import time
import urllib.request
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from email.message import EmailMessage
from email.utils import formatdate
from typing import Any

from .._slurm_conf import conf_text, installed_conf

Event = dict[str, Any]
Settings = Mapping[str, Any]
MOMENT_SECONDS, ANSWER_SECONDS, RETRY_SECONDS = 1, 30, 30
MOST_EVENTS_KEPT = 1000


def cluster_name() -> str | None:
    return conf_text.value_of(installed_conf.settings(), "ClusterName")


def headline(event: Event) -> str:
    return f"{event['cluster']}: {event['text']}"


class NoRedirects(urllib.request.HTTPRedirectHandler):
    """urllib would follow with a GET that has no body, and the event would count as sent."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def post(event: Event, settings: Settings) -> None:
    # Slack would take text in angle brackets for a link or a mention.
    body = {"text": html.escape(headline(event), quote=False)} if settings["webhook_format"] == "slack" else event
    request = urllib.request.Request(
        settings["webhook"], json.dumps(body).encode(), {"Content-Type": "application/json"}
    )
    urllib.request.build_opener(NoRedirects).open(request, timeout=ANSWER_SECONDS).close()


def mail(event: Event, settings: Settings) -> None:
    message, host = EmailMessage(), socket.getfqdn()
    message["From"], message["To"], message["Date"] = f"gpuhpc@{host}", settings["mail_to"], formatdate(event["time"])
    message["Subject"], message["Message-ID"] = " ".join(headline(event).split())[:200], f"<{event['id']}@{host}>"
    message.set_content(headline(event))
    with smtplib.SMTP(settings["mail_server"], timeout=ANSWER_SECONDS) as server:
        server.send_message(message)


# By the setting that has the address.
SENDERS = {"webhook": post, "mail_to": mail}


class Outbox:
    """Each channel sends its events in order, in a thread of its own. The caller stores `waiting`."""

    def __init__(self, waiting: dict[str, list[Event]], settings: Settings) -> None:
        self.settings, self.pool = settings, ThreadPoolExecutor(len(SENDERS))
        self.waiting = {channel: waiting.get(channel, []) for channel in SENDERS if settings[channel]}
        self.sending: dict[str, Future[list[Event]]] = {}
        self.paused_until = dict.fromkeys(SENDERS, 0.0)

    def add(self, kind: str, node: str | None, text: str) -> None:
        sys.stderr.write(f"{text}\n")
        now = time.time_ns()
        event = {"id": str(now), "time": now // 10**9, "cluster": cluster_name(), "event": kind}
        for events in self.waiting.values():
            events[:] = [*events, {**event, "node": node, "text": text}][-MOST_EVENTS_KEPT:]

    def send(self, channel: str, events: list[Event]) -> list[Event]:
        """Returns those that arrived."""
        for count, event in enumerate(events):
            try:
                SENDERS[channel](event, self.settings)
            # Whatever a receiver does, the service goes on. The error's own words may hold the address.
            except Exception as error:
                cause = getattr(error, "code", None) or type(getattr(error, "reason", error)).__name__
                sys.stderr.write(f"health_{channel} takes no event ({cause}); {len(events) - count} wait\n")
                self.paused_until[channel] = time.monotonic() + RETRY_SECONDS
                return events[:count]
        return events

    def collect(self) -> None:
        for channel in [channel for channel, future in self.sending.items() if future.done()]:
            sent = self.sending.pop(channel).result()
            self.waiting[channel][:] = [event for event in self.waiting[channel] if event not in sent]

    def dispatch(self) -> None:
        """Gives a receiver a moment, so that what it has taken can be stored before a crash would repeat it."""
        free = [channel for channel, events in self.waiting.items() if events and channel not in self.sending]
        due = [channel for channel in free if time.monotonic() >= self.paused_until[channel]]
        self.sending |= {channel: self.pool.submit(self.send, channel, list(self.waiting[channel])) for channel in due}
        wait([self.sending[channel] for channel in due], MOMENT_SECONDS)
