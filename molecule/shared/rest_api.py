"""Slurm's REST API, used with curl as a user would."""

import json

from support import host

# The newest that Slurm 24.11 has. 26.05 has it too.
VERSION = "v0.0.42"


def token_of(user, controller, options=""):
    return host(controller).check_output(f"runuser -u {user} -- scontrol token {options}").removeprefix("SLURM_JWT=")


def submit(name, token, base="http://127.0.0.1:6820", curl_options="", script="id -un", **job):
    """Returns HTTP's status, and the answer."""
    job = {
        "script": f"#!/bin/sh\n{script}\n",
        "environment": ["PATH=/usr/bin"],
        "current_working_directory": "/tmp",
        **job,
    }
    command = f"curl --silent --write-out '\\n%%{{http_code}}' {curl_options} --json %s --header %s %s"
    header = f"X-SLURM-USER-TOKEN: {token}" if token else "Accept: */*"
    result = host(name).run(command, json.dumps({"job": job}), header, f"{base}/slurm/{VERSION}/job/submit")
    body, _, status = result.stdout.rpartition("\n")
    return int(status), json.loads(body) if body.startswith("{") else {"text": body}


def job_of(*arguments, **options):
    status, answer = submit(*arguments, **options)
    assert (status, answer.get("errors")) == (200, []), answer
    return answer["job_id"]


def refusal(*arguments, **options):
    status, answer = submit(*arguments, **options)
    assert status >= 400, answer
    assert not answer.get("job_id"), answer
    return json.dumps(answer)
