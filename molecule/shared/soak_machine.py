"""Submits jobs, and changes and disturbs the cluster at random. After every step, no job may have come to harm."""

import os
import re
import signal
import subprocess
import time
from collections import Counter
from contextlib import contextmanager, suppress

import pair_site
import soak_model as model
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule
from jobs_site import FOLDER, NODES, RECORDS, USERS, directly, fingerprint, try_as, try_to_submit
from soak_changes import CHANGES, MANNERS, START, edited
from support import field, host, node_state, root, wait_until

from lab.commands import playbook_command
from lab.paths import REPO

MOST_STEPS_WITHOUT_FAILOVER = 15
DEAD_ENDS = ("InvalidAccount", "InvalidQOS", "JobHeldAdmin", "launch failed requeued held")


@contextmanager
def without(outage):
    if outage:
        root(f"systemctl stop {outage[1]}", outage[0])
    yield
    if outage:
        root(f"systemctl start {outage[1]}", outage[0])


class Machine(RuleBasedStateMachine):
    def __init__(self, soak):
        super().__init__()
        self.soak, self.wanted, self.has_begun = soak, START, False
        # By id: what each job that must come to no harm asked for; None once its user has changed that.
        self.wishes = {}
        self.runnable, self.released = set(), set()
        # By id and partition: the highest cap since the job's submission.
        self.caps = {}
        # By id: how often a GPU has failed under it.
        self.restarts = Counter()
        # The queued jobs of former users, and of accounts whose budget is spent, at the last look.
        self.barred = set()

    def step(self, name, action, *details):
        if self.soak.failure or self.soak.done >= self.soak.steps:
            return
        with self.soak.until_a_failure():
            if not self.has_begun:
                self.soak.start_afresh()
                self.has_begun = True
            print(f"{time.strftime('%T')} step {self.soak.done + 1}: {name} {details}", flush=True)
            if action(*details) is not False:
                self.soak.done += 1
                self.soak.counts[name] += 1
                self.look()

    def excuse(self, jobs):
        for job in jobs:
            self.wishes.pop(job, None)

    def excuse_launches_to(self, name):
        """Those that a stopped slurmd has not taken."""
        listing = root(f"squeue --noheader --states=RUNNING --nodelist={name} --Format='JobID:|,Reason:'")
        for job in re.findall(r"(\d+)\|Prolog", listing):
            self.excuse([job])
            root(f"scancel {job}")

    def look(self):
        cluster = model.Cluster.read()
        assert len(set(cluster.taken_gpus)) == len(cluster.taken_gpus), "a GPU has two owners"
        concerned = {
            job: found["state"]
            for job, found in cluster.jobs.items()
            if found.get("user") in self.wanted["former"] or found["account"] in cluster.stopped
        }
        assert not [job for job in self.barred if concerned.get(job) == "RUNNING"], "a barred job has started"
        self.barred = {job for job, state in concerned.items() if state == "PENDING"}
        self.soak.counts["most jobs barred"] = max(self.soak.counts["most jobs barred"], len(self.barred))
        self.soak.counts["steps with a spent budget"] += bool(cluster.stopped)
        for job, wish in list(self.wishes.items()):
            found = cluster.jobs.get(job)
            if job in self.released and (found is None or found["state"] in ("COMPLETING", "COMPLETED")):
                assert host("ctl").file(f"{FOLDER}/{job}.started").exists, f"job {job} ended without running"
                self.excuse([job])
                continue
            assert found, f"job {job} has vanished"
            assert (found["state"] in ("PENDING", "RUNNING"), int(found["restarts"])) == (True, self.restarts[job]), (
                job,
                found,
            )
            is_held = found["reason"] == "JobHeldAdmin" and found["user"] in self.wanted["former"]
            assert is_held or found["reason"] not in DEAD_ENDS, (job, found)
            for name, partition in self.wanted["partitions"].items():
                self.caps[job, name] = max(self.caps.get((job, name), 0), partition.get("max_gpus_per_job", 99))
            if found["state"] == "RUNNING":
                gpus = int([*re.findall(r"gres/gpu=(\d+)", found["tres"]), 0][0])
                assert gpus <= self.caps[job, found["partition"]], f"job {job} exceeds its cap: {found}"
            elif wish and cluster.can_run(job, wish):
                self.runnable.add(job)
            elif wish:
                assert job not in self.runnable, f"job {job} can no longer run: {wish}, {found}"

    def pick(self, number):
        return list(self.wishes)[number % len(self.wishes)] if self.wishes else None

    def submit(self, wish):
        # sbatch would wait minutes for room.
        if int(root("squeue --noheader --states=all --array | wc -l")) + 4 >= self.wanted["slurm_conf"].get(
            "MaxJobCount", 999
        ):
            return False
        if (result := try_to_submit(wish.options(), wish.user)).rc == 0:
            assert wish.user not in self.wanted["former"], "a former user has submitted a job"
            job = result.stdout.strip()
            print(f"  job {job}: {wish.options()}")
            self.soak.counts["jobs accepted"] += 1
            # The model knows neither what such options mean for a job's GPUs, nor an array's tasks.
            self.wishes[job] = None if wish.odd else wish
        return True

    def submit_all(self, wishes):
        for wish in wishes:
            self.step("submit", self.submit, wish)
        # Hypothesis leaves whole rules out of a round, so a short run might never draw one.
        if self.soak.has_backup and self.soak.counts["failover"] < self.soak.done // MOST_STEPS_WITHOUT_FAILOVER:
            self.step("failover", self.fail_over, wishes[0], True)

    def as_owner(self, job, command):
        return try_as(root(f"squeue --noheader --states=all --jobs={job} --format=%u | head -1"), command)

    def update(self, number, text):
        if job := self.pick(number):
            self.as_owner(job, f"scontrol update JobId={job} {text}")
            self.wishes[job] = None
        return bool(job)

    def let_start(self, number):
        if job := self.pick(number):
            self.as_owner(job, f"scontrol release {job}; scontrol update JobId={job} StartTime=now")
        return bool(job)

    def let_end(self, number):
        if job := self.pick(number):
            root(f"touch {FOLDER}/{job}.release")
            self.released.add(job)
        return bool(job)

    def attempt(self, request, consents):
        """Returns the last answer."""
        before, answer = fingerprint(), directly(**request)
        if "refusal" in answer:
            self.soak.counts["refusals"] += 1
            assert fingerprint() == before, "a refusal has changed something"
        if consents and "lost_jobs" in answer:
            self.soak.counts["consents"] += 1
            spans = [span.split("-") for span in answer["lost_jobs"].split(",")]
            self.excuse(str(job) for span in spans for job in range(int(span[0]), int(span[-1]) + 1))
            return self.attempt(
                {**request, "accept": f"{request.get('accept', '')},{answer['lost_jobs']}"}, "accept" not in request
            )
        assert not any("could not be rehearsed" in text for text in answer.get("warnings", [])), answer
        self.soak.counts["rehearsals passed"] += answer.get("rehearsed", False)
        return answer

    def change(self, change, manner):
        wanted = edited(self.wanted, change)
        if wanted == self.wanted:
            return False
        request = self.soak.request(wanted)
        if manner["check_first"]:
            before = fingerprint()
            directly(**request, check=True)
            assert fingerprint() == before, "a check has changed something"
        if manner["outage"] and change[0] not in ("accounts", "qos"):
            del request["accounts"]
        # Without slurmctld, a run can only say that it must be repeated.
        if change[0] == "former":
            manner = {**manner, "outage": None}
        with without(manner["outage"]):
            if manner["kill_after"]:
                self.soak.counts["runs killed"] += directly(**request, kill_after=manner["kill_after"]) is None
            answer = self.attempt(request, manner["consents"])
            if manner["outage"] == ("n1", "slurmd"):
                self.excuse_launches_to("n1")
        if "refusal" in answer or answer["pending"]:
            # As an admin would, who takes the edit back. A killed run may have got halfway.
            answer = directly(**self.soak.request(self.wanted))
            assert "refusal" not in answer, answer
        else:
            self.wanted = wanted
            self.soak.counts[f"changes of {change[0]}"] += 1
        self.soak.settle(self.wanted)
        return True

    def is_slow_step_due(self):
        if self.soak.done - self.soak.last_slow_step < self.soak.steps_between_slow_ones:
            return False
        self.soak.last_slow_step = self.soak.done
        return True

    def crash(self, name):
        if not (self.wanted["nodes"][name]["is_compute"] and self.is_slow_step_due()):
            return False
        model.crash(name)
        # Those that ran there, or were sent there while it was down.
        self.excuse(root(f"squeue --noheader --states=all --nodelist={name} --Format=JobID:").split())
        root(f"scancel --nodelist={name}")
        self.soak.settle(self.wanted)
        return True

    def fail_over(self, wish, is_overdue=False):
        if not (is_overdue or self.is_slow_step_due()):
            return False
        pair_site.await_both()
        # What the primary has done in its last five seconds is lost.
        root("sleep 6 && systemctl kill --signal=KILL slurmctld && systemctl stop slurmctld")
        pair_site.await_active("ctl2")
        self.look()
        self.submit(wish)
        self.look()
        root("systemctl start slurmctld")
        pair_site.await_both()
        self.soak.settle(self.wanted)
        return True

    def break_gpu(self, name, index, fault):
        if not (self.wanted["nodes"][name]["is_compute"] and self.is_slow_step_due()):
            return False
        # So that a fault often meets a job.
        self.submit(model.wish_for_all_gpus(name))
        with suppress(AssertionError):
            wait_until(
                lambda: any(
                    host("ctl").file(f"{FOLDER}/{job}.started").exists for job in model.jobs_with_gpu(name, index)
                ),
                10,
            )
        # Until now, any restart would have been harm.
        running = [job for job in model.jobs_with_gpu(name, index) if job not in self.released]
        queued = set(root("squeue --noheader --states=PENDING --Format=JobID:").split())
        for job in running[::2]:
            root(f"scontrol update JobId={job} Requeue=1")
        hit = running[::2] if fault in model.FATAL_FAULTS else []
        model.break_gpu(name, index, fault)
        wait_until(lambda: node_state("ctl", name).startswith("drained gpuhpc "))
        wait_until(lambda: all(field(job, "RestartCnt") == str(self.restarts[job] + 1) for job in hit))
        wait_until(lambda: not root("squeue --noheader --states=COMPLETING"), 120)
        # Slurm cancels a job with --no-requeue that the check has stopped.
        self.excuse(
            queued & set(root(f"squeue --noheader --states=CANCELLED,FAILED --nodelist={name} --Format=JobID:").split())
        )
        self.restarts.update(hit)
        self.soak.counts["jobs requeued"] += len(hit)
        for job in hit:
            root(f"rm -f {FOLDER}/{job}.started; scontrol update JobId={job} Requeue=0")
        self.look()
        if fault in model.CURABLE_FAULTS and not root(f"squeue --noheader --nodelist={name}"):
            self.soak.counts["repairs"] += 1
        else:
            model.mend(name)
        wait_until(lambda: not node_state("ctl", name).startswith(("drained", "maint")), 240)
        wait_until(lambda: "gpuhpc-" not in root("scontrol show nodes; scontrol show reservations"), 120)
        # A long run would retire every GPU.
        root(f"rm -rf {RECORDS}/gpus")
        self.soak.settle(self.wanted)
        return True

    def play(self, change, tags, kill_after):
        if not self.is_slow_step_due():
            return False
        wanted = edited(self.wanted, change)
        # The inventory has none of the groups that the test gives its nodes.
        partitions = {name: {**own, "groups": ["all"]} for name, own in wanted["partitions"].items()}
        users = {name: own for name, own in USERS.items() if name not in self.wanted["former"]}
        variables = {"slurm_conf": wanted["slurm_conf"], "slurm_partitions": partitions, "users_local": users}
        variables["accounting_qos"] = wanted["qos"]
        command, environment = playbook_command(
            self.soak.inventory,
            "site.yml",
            "--limit=ctl",
            f"--tags={tags}",
            accounting_accounts=wanted["accounts"],
            **variables,
        )
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        with subprocess.Popen(command, cwd=REPO, env=environment, start_new_session=True, **quiet) as process:
            with suppress(subprocess.TimeoutExpired):
                process.wait(kill_after)
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
        # A module outlives its run, and holds the lock until it ends.
        root(f"flock {RECORDS}/lock true")
        self.look()
        answer = self.attempt(self.soak.request(self.wanted), consents=True)
        assert "refusal" not in answer, answer
        self.soak.settle(self.wanted)
        return True

    @rule(wishes=st.lists(model.WISHES, min_size=1, max_size=4))
    def submit_jobs(self, wishes):
        self.submit_all(wishes)

    @rule(wishes=st.lists(model.WISHES, min_size=4, max_size=7), change=CHANGES, manner=MANNERS)
    def submit_and_change_at_once(self, wishes, change, manner):
        self.submit_all(wishes)
        self.step("change", self.change, change, manner)

    @rule(number=st.integers(0, 99), text=st.sampled_from(model.UPDATES))
    def update_job(self, number, text):
        self.step("update", self.update, number, text)

    @rule(number=st.integers(0, 99))
    def start_job(self, number):
        self.step("release", self.let_start, number)

    @rule(number=st.integers(0, 99))
    def end_job(self, number):
        self.step("end", self.let_end, number)

    @rule(
        name=st.none() | st.sampled_from(NODES),
        fault=st.none()
        | st.tuples(st.sampled_from(["n1", "n2"]), st.integers(0, 1), st.sampled_from(model.GPU_FAULTS)),
        change=CHANGES,
        tags=st.sampled_from(["partitions", "slurm", "all"]),
        kill_after=model.rarely(5, 10, 20),
    )
    def take_a_slow_step(self, name, fault, change, tags, kill_after):
        if fault:
            self.step("GPU fault", self.break_gpu, *fault)
        elif name:
            self.step("crash", self.crash, name)
        else:
            self.step("playbook", self.play, change, tags, kill_after)

    @precondition(lambda self: self.soak.has_backup)
    @rule(wishes=st.lists(model.WISHES, min_size=4, max_size=7))
    def submit_and_lose_the_primary(self, wishes):
        for wish in wishes[1:]:
            self.step("submit", self.submit, wish)
        self.step("failover", self.fail_over, wishes[0])

    def teardown(self):
        if self.has_begun and not self.soak.failure:
            with self.soak.until_a_failure():
                self.prove_the_model()

    def prove_the_model(self):
        """Every job that it takes for runnable does run, and so does every job that Slurm takes for running."""
        accounts = {
            name: {key: value for key, value in own.items() if key != "max_gpu_hours"}
            for name, own in self.wanted["accounts"].items()
        }
        # A next period, and a return.
        if (free := {**self.wanted, "accounts": accounts, "former": []}) != self.wanted:
            assert "refusal" not in (answer := directly(**self.soak.request(free))), answer
            self.wanted, self.barred = free, set()
            self.look()
        proven = {job for job, wish in self.wishes.items() if wish and job in self.runnable}
        proven |= self.wishes.keys() & set(root("squeue --noheader --states=RUNNING --Format=JobID:").split())
        others = set(root("squeue --noheader --states=PENDING --Format=JobID:").split()) - proven
        host("ctl").run(f"touch {FOLDER}/release-all; scancel {' '.join(others) or 0}")
        for job in proven:
            host("ctl").run(f"scontrol release {job}; scontrol update JobId={job} StartTime=now")
        with suppress(AssertionError):
            wait_until(lambda: root("squeue --noheader") == "", 150)
        assert proven <= set(re.findall(r"(\d+).started", root(f"ls {FOLDER}"))), root("squeue --format='%i %T %r'")
        self.soak.counts["jobs run in the end"] += len(proven)
