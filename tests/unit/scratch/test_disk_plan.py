"""Layouts as the clouds deliver them, and generated ones."""

from dataclasses import replace
from pathlib import Path

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._scratch import disk_identity, scratch_setup
from ansible_collections.gpuhpc.cluster.plugins.module_utils._scratch.block_devices import Device
from ansible_collections.gpuhpc.cluster.plugins.module_utils._scratch.disk_plan import Planner
from hypothesis import event, given, seed, settings, strategies

GPT = "a gpt partition table"
EBS, INSTANCE_STORE = "Amazon Elastic Block Store", "Amazon EC2 NVMe Instance Storage"
AZURE_LOCAL, AZURE_MANAGED = "Microsoft NVMe Direct Disk", "MSFT NVMe Accelerator v1.0"
RESOURCE = "/dev/disk/cloud/azure_resource"
FRESH = {"DATALOSS_WARNING_README.txt", "System Volume Information"}


def device(name, *children, gb=100, at=None, link=None, **fields):
    links, mounts = tuple(filter(None, [link])), tuple(filter(None, [at]))
    return Device(f"/dev/{name}", size=gb * 10**9, links=links, mounted_at=mounts, children=children, **fields)


def system(name, **fields):
    parts = [device(f"{name}p1", content="ext4", at="/"), device(f"{name}p14"), device(f"{name}p15", content="vfat")]
    return device(name, *parts, content=GPT, **fields)


def resource(**fields):
    return device("sdb", device("sdb1", gb=80, **fields), content="a dos partition table", link=RESOURCE)


def member(name, *array, label="image:0", **fields):
    return device(name, *array, content="linux_raid_member", label=label, uuid="a", **{"model": "nvme_card", **fields})


def decide(disks, names=(), files=FRESH, **options):
    return Planner(disks, names, "/scratch", lambda _device: files, **options).decide()


LOGICAL_VOLUME = device("dm-0", content="ext4", at="/opt/dlami/nvme")
ARRAY = device("md0", gb=200, content="ext4", label="LOCALSSD", at="/mnt/localssd")
OURS = "any:gpuhpc-scratch"
LAYOUTS = {
    "azure: a large blank NVMe beats the mounted resource disk": (
        [system("sda"), resource(content="ext4", at="/mnt/resource"), device("nvme0n1", gb=1800, model=AZURE_LOCAL)],
        "format nvme0n1",
    ),
    "azure: cloud-init has the resource disk": ([system("sda"), resource(content="ext4", at="/mnt")], "adopt sdb1"),
    "azure: fresh NTFS": ([system("sda"), resource(content="ntfs", label="Temporary Storage")], "format sdb1"),
    "azure: local NVMe": ([device("nvme0n1", model=f"{AZURE_LOCAL} v2")], "format nvme0n1"),
    "azure: NVMe is not striped with SCSI": (
        [resource(content="ntfs"), device("nvme0n1", model=AZURE_LOCAL), device("nvme1n1", model=AZURE_LOCAL)],
        "format nvme0n1 nvme1n1",
    ),
    "azure: managed NVMe": ([system("nvme0n1", model=AZURE_MANAGED), device("nvme0n2", model=AZURE_MANAGED)], "none"),
    "aws: instance store between two volumes": (
        [system("nvme0n1", model=EBS), device("nvme2n1", gb=214, model=EBS), device("nvme1n1", model=INSTANCE_STORE)],
        "format nvme1n1",
    ),
    "aws: two links to one disk": (
        [replace(device("nvme1n1", model=INSTANCE_STORE), links=("/dev/disk/by-id/a", "/dev/disk/by-id/a-ns-1"))],
        "format nvme1n1",
    ),
    "aws: the image's LVM": (
        [system("nvme0n1", model=EBS), device("nvme1n1", LOGICAL_VOLUME, content="LVM2_member", model=INSTANCE_STORE)],
        "adopt dm-0",
    ),
    "aws: a blank volume": ([device("nvme1n1", model=EBS), system("nvme0n1", model=EBS)], "none"),
    "aws: a volume with the label": ([device("nvme1n1", model=EBS, content="ext4", label="ephemeral0")], "none"),
    "aws: the system is on the instance store": ([system("nvme0n1", model=INSTANCE_STORE)], "none"),
    "gcp: the boot disk comes last": (
        [
            device("nvme0n1", link="/dev/disk/by-id/google-local-nvme-ssd-0"),
            device("nvme1n1", link="/dev/disk/by-id/google-local-nvme-ssd-1"),
            system("nvme2n1", link="/dev/disk/by-id/google-instance-1"),
        ],
        "format nvme0n1 nvme1n1",
    ),
    "gcp: already striped": ([system("sda"), member("nvme0n1", ARRAY), member("nvme0n2", ARRAY)], "adopt md0"),
    "gcp: a model with the same start": ([device("nvme0n2", model="nvme_card-pd")], "none"),
    "gcp: a persistent disk that is called local": (
        [device("sdb", model="PersistentDisk", link="/dev/disk/by-id/google-local-ssd-0")],
        "none",
    ),
    "openstack: mounted, beside a blank volume": (
        [system("vda"), device("vdb", content="ext4", label="ephemeral0", at="/mnt"), device("vdc", gb=500)],
        "adopt vdb",
    ),
    "openstack: not mounted": ([device("vdb", content="ext4", label="ephemeral0")], "mount vdb"),
    "openstack: empty vfat": ([device("vdb", content="vfat", label="EPHEMERAL0")], "format vdb"),
    "our array, stopped": ([member("nvme0n1", label=OURS), member("nvme0n2", label=OURS)], "assemble nvme0n1 nvme0n2"),
    "our array, cut short before mkfs": ([member(n, device("md0"), label=OURS) for n in "ab"], "format md0"),
    "what is in use stays": (
        [resource(content="ext4", at="/scratch"), device("nvme0n1", gb=1800, model=AZURE_LOCAL)],
        "adopt sdb1",
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_gets_the_right_decision_in_any_order(layout):
    disks, expected = LAYOUTS[layout]
    for order in (disks, disks[::-1]):
        plan = decide(order)
        assert " ".join([plan.action, *sorted(plan.paths)]).replace("/dev/", "") == expected
        assert plan.refusals == []


@pytest.mark.parametrize(
    ("disks", "options", "message"),
    [
        ([resource(content="ntfs")], {"files": {*FRESH, "thesis.tex"}}, "it holds files"),
        ([resource(content="ntfs")], {"files": None}, "cannot be read"),
        ([resource(content="ntfs")], {"waagent_formats": True}, "waagent"),
        ([resource(content="swap", at="[SWAP]")], {}, "it is in use"),
        ([resource()], {}, "someone made it"),
        ([device("a", model=INSTANCE_STORE, content="crypto_LUKS")], {}, "/dev/a (100.0 GB, model 'Amazon EC2"),
        ([device("a", model=INSTANCE_STORE, content=GPT)], {}, "a gpt partition table"),
        ([member("a", ARRAY), member("b", ARRAY, model="nvme_card-pd")], {}, "reaches onto a disk"),
        ([member("a"), device("b", model="nvme_card")], {}, "beside a stopped array"),
        ([device("vdb", content="ext4", uuid="5f", at="/mnt")], {}, "`ephemeral_disk_device: UUID=5f`"),
        ([device("vdc", link="/dev/disk/by-id/virtio-9")], {}, "`ephemeral_disk_device: /dev/disk/by-id/virtio-9`"),
        ([device("vdc")], {}, "a file system labelled ephemeral0"),
        ([device("a", model=INSTANCE_STORE)], {"names": ["LABEL=data"]}, "No disk is LABEL=data"),
        ([device(n, content="xfs", label="x") for n in "ab"], {"names": ["LABEL=x"]}, "both fit"),
        ([device("a", content="xfs", label="x", at="/home")], {"names": ["LABEL=x"]}, "the system uses it"),
        ([device("a", link="a"), device("b", link="b", content="xfs")], {"names": ["a", "b"]}, "must all be blank"),
    ],
)
def test_anything_else_is_refused_with_the_evidence(disks, options, message):
    plan = decide(disks, **options)
    assert (plan.action, plan.paths) == ("none", [])
    assert message in " ".join(plan.refusals)


def test_named_disks_alone_are_striped():
    disks = [device("a", link="a", model="A"), device("b", link="b", model="B"), device("c", model=INSTANCE_STORE)]
    plan = decide(disks, ["a", "b"])
    assert (plan.action, plan.paths) == ("format", ["/dev/a", "/dev/b"])


def test_names_are_taken_as_blkid_prints_them():
    assert disk_identity.clean_names([' UUID="5f"', "", "LABEL=my disk"]) == ["UUID=5f", "LABEL=my disk"]


@pytest.mark.parametrize("name", ["/dev/sdb", "nvme0n1", "LABEL=", 'UUID=""', "/dev/disk/by-path/pci-0"])
def test_name_that_could_fit_another_disk_is_refused(name):
    with pytest.raises(ClusterError, match="swap at boot"):
        disk_identity.clean_names([name])


def test_mount_hides_no_file(tmp_path):
    (tmp_path / ".thesis").touch()
    with pytest.raises(ClusterError, match="would hide"):
        scratch_setup.refuse_occupied(tmp_path)


# What a generated disk is: its model, its link, and whether the provider wipes it.
HARDWARE = [
    (INSTANCE_STORE, None, True),
    ("nvme_card3", None, True),
    ("Virtual Disk", RESOURCE, True),
    ("Virtual Disk", "/dev/disk/azure/scsi1/lun0", False),
    ("PersistentDisk", "/dev/disk/by-id/google-local-ssd-0", False),
    (EBS, None, False),
    (AZURE_MANAGED, None, False),
    ("nvme_card-pd", None, False),
    ("", None, False),
]
TOPS = strategies.fixed_dictionaries(
    {
        "content": strategies.sampled_from(
            ["", "", "", "ext4", "xfs", "ntfs", "vfat", "swap", "linux_raid_member", GPT]
        ),
        "label": strategies.sampled_from(["", "data", "ephemeral0", "ephemeral01", "Temporary Storage", OURS]),
        "at": strategies.sampled_from([None, None, None, "/", "/mnt", "/data", "/scratch"]),
        "gb": strategies.integers(1, 3),
    }
).map(lambda top: top if top["content"] else {"gb": top["gb"]})


@strategies.composite
def machines(draw):
    """Disks, names, the paths that may be written to, and the devices by path."""
    shared, array_label = device("md0", **draw(TOPS)), draw(strategies.sampled_from([OURS, "image:0"]))
    disks, names, allowed, devices = [], [], {shared.path}, {}
    for number in range(draw(strategies.integers(1, 5))):
        model, link, is_ephemeral = draw(strategies.sampled_from(HARDWARE))
        shape = draw(strategies.sampled_from(["whole", "whole", "partitions", "member"]))
        if shape == "whole":
            disk = device(f"d{number}", **draw(TOPS))
        elif shape == "partitions":
            disk = device(f"d{number}", *(device(f"d{number}p{part}", **draw(TOPS)) for part in "12"), content=GPT)
        else:
            disk = member(f"d{number}", shared, label=array_label)
        disk = replace(disk, model=model, links=tuple(filter(None, [link, f"/dev/disk/by-id/{number}"])))
        disks.append(disk)
        if is_named := draw(strategies.integers(0, 9)) == 5:
            names.append(f"/dev/disk/by-id/{number}")
        for each in (disk, *disk.children):
            devices[each.path] = each
            is_allowed = is_ephemeral or is_named or (each.label == "ephemeral0" and model in ("", "Virtual Disk"))
            if not is_allowed:
                allowed.discard(each.path)
            elif each is not shared:
                allowed.add(each.path)
    return disks, names, allowed, devices


@seed(5)
@settings(max_examples=2000, deadline=None, database=None)
@given(machines(), strategies.sampled_from([FRESH, set(), {"results"}, None]))
def test_no_plan_writes_to_a_disk_that_is_not_ephemeral_or_named(machine, files):
    disks, names, allowed, devices = machine
    plan = decide(disks, names, files)
    event(plan.action)
    assert set(plan.paths) <= allowed
    for command in scratch_setup.commands(plan, Path("/scratch")) if plan.volumes else []:
        targets = devices.keys() & command
        assert targets <= allowed
        if command[0] in ("wipefs", "mkfs.ext4") or "--create" in command:
            for target in map(devices.get, targets):
                is_placeholder = target.content in ("ntfs", "vfat") and files in (FRESH, set())
                assert not target.children and not target.mounted_at
                assert not target.content or is_placeholder


def local_ssds(**first):
    return [device(f"nvme{n}n1", model=f"nvme_card{n}", **(first if n == 3 else {})) for n in range(16)]


def test_all_of_googles_local_ssds_are_striped():
    plan = decide(local_ssds())
    assert (plan.action, len(plan.paths)) == ("format", 16)


@pytest.mark.parametrize(("mounted", "action"), [("/scratch", "adopt"), (None, "mount")])
def test_scratch_on_one_of_them_keeps_its_data(mounted, action):
    plan = decide(local_ssds(content="ext4", label="ephemeral0", at=mounted))
    assert (plan.action, plan.paths) == (action, ["/dev/nvme3n1"])
    assert "nvme15n1 stay blank" in plan.refusals[0]
