#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: slurm_cluster
short_description: Keep the node records, and write and load Slurm's configuration
description:
  - Runs on the Slurm controller. Under one lock it merges the given records with the stored ones, generates the
    C(NodeName) and C(PartitionName) lines, has Slurm parse the result, installs all files together and makes slurmctld
    load them. If slurmctld refuses, the previous files and records come back.
  - While there are jobs, a throwaway slurmctld tries the files first. A change that would lose a job is refused.
  - A node with a job keeps its old line until a later run. One that has lost hardware is drained and keeps its record.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Writes and drains nothing., support: full}
  diff_mode: {description: Shows configuration files and records., support: full}
options:
  nodes:
    description: Records from M(gpuhpc.cluster.slurm_node). Stored records of other hosts stay.
    type: list
    elements: dict
    default: []
  cluster:
    description: The settings for the whole cluster. If omitted, the stored ones stay.
    type: dict
    suboptions:
      controller: {description: The controller's C(hostname) and C(address)., type: dict, required: true}
      base_files: {description: The text of Slurm's files by name., type: dict, required: true}
      slurm_conf: {description: Keys merged over slurm.conf., type: dict, default: {}}
      cgroup_conf: {description: Keys merged over cgroup.conf., type: dict, default: {}}
      partitions: {description: Each partition's C(groups) and Slurm keys by its name., type: dict, required: true}
      extra_files: {description: The text of further files beside slurm.conf by name., type: dict, default: {}}
      backup_controller: {description: "Its C(hostname) and C(address), and the shared C(folder).", type: dict}
      topology: {description: As C(slurm_topology)., type: str, choices: [auto, generate, none], default: auto}
      wants_imex: {description: Whether NVLink domains that span nodes get IMEX., type: bool, default: true}
  partitions:
    description: Replaces only the partitions of the stored settings.
    type: dict
  accept_hardware:
    description: Nodes whose hardware is recorded even if there is less of it.
    type: list
    elements: str
    default: []
  accept_job_loss:
    description: The ids of the jobs that the change may end or strand, and ranges of them.
    type: list
    elements: str
    default: []
  strand_jobs:
    description: Where a node changes, go on although no node would suit some queued jobs.
    type: bool
    default: false
  preview:
    description: Only generate the files from the options. Needs neither Slurm nor root, and reads no stored record.
    type: bool
    default: false
"""

EXAMPLES = """
- name: Add or update one node, and keep all else
  gpuhpc.cluster.slurm_cluster:
    nodes: ["{{ node.record }}"]
  delegate_to: ctl
"""

RETURN = """
files: {description: "slurm.conf, cgroup.conf and gres.conf by name.", returned: success, type: dict}
alarms: {description: What each node has lost of its hardware., returned: success, type: dict}
reshaped: {description: Nodes whose change needs them idle., returned: success, type: list, elements: str}
switching: {description: Nodes whose /dev/shm changes once they are idle., returned: success, type: list, elements: str}
pending: {description: Busy nodes that kept their old line., returned: success, type: list, elements: str}
added: {description: Hosts that had no record before., returned: success, type: list, elements: str}
controller_action: {description: "What slurmctld needs: nothing, reconfigure or restart.", returned: success, type: str}
rehearsed: {description: Whether a throwaway slurmctld tried the change., returned: success, type: bool}
lost_jobs: {description: The value for O(accept_job_loss)., returned: on that refusal, type: str}
expected: {description: What the health check holds each given node against., returned: success, type: dict}
has_new_sources: {description: Whether the firewalls must let more in., returned: success, type: bool}
controller_address: {description: Where nodes reach slurmctld., returned: success, type: str}
controller_addresses: {description: "That, and the backup's.", returned: success, type: list, elements: str}
imex_addresses: {description: The nodes that run IMEX., returned: success, type: list, elements: str}
host_count: {description: How many hosts have a record., returned: success, type: int}
hosts_lines: {description: The cluster's lines for /etc/hosts., returned: success, type: list, elements: str}
hosts_block: {description: Those lines as one text., returned: success, type: str}
firewall_sources: {description: The subnets and hosts of the cluster., returned: success, type: list, elements: str}
job_networks: {description: The addresses of compute and login hosts., returned: success, type: list, elements: str}
ports: {description: "The ports of C(slurmctld), C(slurmd), C(slurmdbd) and C(srun).", returned: success, type: dict}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._lifecycle.slurm_cluster import OPTIONS, apply


def main() -> None:
    rivals = [("partitions", other) for other in ("cluster", "nodes", "preview")]
    finish(AnsibleModule(OPTIONS, mutually_exclusive=rivals, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
