"""What the guide and the banner say."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from . import guide_examples, guide_fabric, guide_policy, guide_scripts
from .guide_blocks import Block, Command, Drawing, GpuBox, GpuGroup, Heading, Paragraph, Table

Facts = Mapping[str, Any]


@dataclass(frozen=True)
class Site:
    facts: Facts
    title: str
    notes: str = ""
    modules: Sequence[str] = ()
    work_folder: str | None = None
    has_apptainer: bool = False
    has_reports: bool = False
    has_pyxis: bool = False
    has_node_keys: bool = False
    scripts_folder: str = "examples"


def gpu_name(gpu: Facts) -> str:
    return f"{gpu['model']}, {gpu['memory_gb']} GB" if gpu["memory_gb"] else str(gpu["model"])


def gpus_of(node_type: Facts) -> str:
    return "; ".join(f"{count} x {name}" for name, count in Counter(map(gpu_name, node_type["gpus"])).items()) or "none"


def gres_of(node_type: Facts) -> str:
    return ", ".join(f"{name or 'gpu'}:{count}" for name, count in node_type["gres"].items())


def partition_name(partition: Facts) -> str:
    return str(partition["name"] + (" (default)" if partition["is_default"] else ""))


def cap_of(partition: Facts) -> str:
    return "no limit" if partition["max_gpus"] is None else str(partition["max_gpus"])


def time_of(value: str) -> str:
    return f"{value} min" if value.isdecimal() else value or "no limit"


def drawing(node_type: Facts) -> Drawing:
    boxes = [GpuBox(f"GPU {index}", gpu["slices"]) for index, gpu in enumerate(node_type["gpus"])]
    groups = [GpuGroup(True, [boxes[index] for index in group]) for group in node_type["nvlink"]]
    alone = [box for index, box in enumerate(boxes) if not any(index in group for group in node_type["nvlink"])]
    return Drawing(groups + ([GpuGroup(False, alone)] if alone else []))


def first_steps(facts: Facts) -> Iterator[Block]:
    if request := guide_examples.first_request(facts):
        yield Heading("Run something")
        yield Paragraph("A job sees only the GPUs that it asks for. For a shell on a node, which exit ends:")
        yield Command(f"srun {request} --pty bash")
        yield Paragraph("A batch job, whose output goes to a file in this folder:")
        yield Command(guide_examples.batch_script(request))
        yield Paragraph("Your queued jobs" + (", and those of today" if facts["has_accounting"] else "") + ":")
        yield Command(
            "squeue --me"
            + ("\nsacct -X --format=JobID,JobName,Partition,State,Elapsed" if facts["has_accounting"] else "")
        )


def partitions(facts: Facts) -> Iterator[Block]:
    yield Heading("Partitions")
    header = ("Partition", "Nodes", "GPUs per job", "Time limit", "Default time", "Default per GPU", "Open to")
    rows = []
    for each in facts["partitions"]:
        defaults = [
            f"{each[key]} {unit}" for key, unit in (("DefCpuPerGPU", "CPUs"), ("DefMemPerGPU", "MB")) if each[key]
        ]
        times = (time_of(each["MaxTime"]), time_of(each["DefaultTime"] or each["MaxTime"]))
        rows.append((partition_name(each), each["Nodes"], cap_of(each), *times, ", ".join(defaults), each["open_to"]))
    yield Table(header, rows)
    yield from (
        Paragraph(f"{each['name']}: {each['description']}") for each in facts["partitions"] if each["description"]
    )


def nodes(facts: Facts) -> Iterator[Block]:
    yield Heading("Nodes")
    yield Table(
        ("Nodes", "GPUs in each", "Types for --gres", "CPUs", "Memory", "Partitions"),
        [
            (
                each["nodes"],
                gpus_of(each),
                gres_of(each),
                each["cpus"],
                f"{each['memory_gb']} GB",
                ", ".join(each["partitions"]),
            )
            for each in facts["node_types"]
        ],
    )
    for each in (node_type for node_type in facts["node_types"] if node_type["gpus"]):
        yield Heading(f"{each['nodes']}: {gpus_of(each)}", level=3)
        yield drawing(each)
        yield Paragraph(f"For --constraint: {', '.join(each['features'])}")


def choosing(facts: Facts) -> Iterator[Block]:
    if requests := guide_examples.requests_by_type(facts):
        yield Heading("Choose a GPU")
        yield Paragraph("By its type:")
        yield from (Command(f"srun {request} {guide_examples.SHOW}") for request in requests.values())
        for caption, command in guide_examples.special_requests(facts):
            yield from (Paragraph(caption), Command(command))


def reports(site: Site) -> Iterator[Block]:
    if site.has_reports:
        yield Heading("See what the GPUs do")
        yield Paragraph("Which GPUs are free now:")
        yield Command("gpuhpc nodes")
        yield Paragraph(
            "With a job's id, gpuhpc why says why it waits, and gpuhpc job how well it uses its GPUs. "
            "With sbatch --comment=gpu-report, its output ends with that."
        )


def software(site: Site) -> Iterator[Block]:
    if site.modules or site.has_apptainer:
        yield Heading("Software")
    if site.modules:
        versions: dict[str, list[str]] = {}
        for module in site.modules:
            versions.setdefault(module.partition("/")[0], []).append(module.partition("/")[2])
        yield Table(("Module", "Versions"), [(name, ", ".join(found)) for name, found in versions.items()])
        yield Command(f"module avail\nmodule load {site.modules[0]}")
        yield Paragraph("Start a job script that loads modules with #!/bin/bash. Under #!/bin/sh it may not find them.")
    if site.has_apptainer:
        yield Paragraph("Apptainer runs containers. Add --nv to give one your job's GPUs.")


def storage(site: Site) -> Iterator[Block]:
    rows = [(f"{site.work_folder}/$USER", "Large files and caches, such as HF_HOME")] if site.work_folder else []
    if with_scratch := ", ".join(each["nodes"] for each in site.facts["node_types"] if each["has_scratch"]):
        rows.append(("$TMPDIR", f"In a job on {with_scratch}: a local disk, emptied when the job ends"))
        rows.append(("$USER_SCRATCH", "On the same disk. It outlives jobs, but not a stop of the machine"))
    if rows:
        yield from (Heading("Files"), Table(("Folder", "For"), rows))


def logins(site: Site) -> Iterator[Block]:
    if site.has_node_keys:
        yield Paragraph(
            "While a job of yours runs, ssh with its node's name logs you in there. You need no key for that."
        )


def scripts(site: Site) -> Iterator[Block]:
    mpi = next((module for module in site.modules if module.startswith("mpich/")), None)
    if found := list(guide_scripts.scripts(site.facts, guide_scripts.Tools(mpi, site.has_apptainer, site.has_pyxis))):
        yield Heading("Scripts to copy")
        yield Paragraph(f"They are also in {site.scripts_folder}. Submit those that end in .sbatch with sbatch.")
    for caption, script in found:
        yield from (Heading(script.name, level=3), Paragraph(f"{caption}:"), script)


def guide(site: Site) -> list[Block]:
    notes = [Paragraph(text) for text in re.split(r"\n\s*\n", site.notes) if text.strip()]
    sections = (
        partitions,
        guide_policy.accounts,
        guide_policy.qos,
        guide_policy.preemption,
        nodes,
        choosing,
        guide_fabric.section,
    )
    about_slurm = [block for section in sections for block in section(site.facts)]
    about_host = [block for section in (reports, software, storage, scripts) for block in section(site)]
    return [Heading(site.title, level=1), *notes, *first_steps(site.facts), *logins(site), *about_slurm, *about_host]


def banner(site: Site, guide_path: str) -> list[Block]:
    facts, request = site.facts, guide_examples.first_request(site.facts)
    return [
        Heading(site.title, level=1),
        Table(
            ("Nodes", "GPUs", "Types"), [(each["nodes"], gpus_of(each), gres_of(each)) for each in facts["node_types"]]
        ),
        Table(
            ("Partition", "GPUs per job", "Time limit"),
            [(partition_name(each), cap_of(each), time_of(each["MaxTime"])) for each in facts["partitions"]],
        ),
        *([Command(f"srun {request} --pty bash")] if request else []),
        Paragraph(f"Guide: {guide_path}"),
    ]
