"""awx/templates.yml, as the tests read it."""

import yaml

from lab.paths import REPO

RESOURCES = yaml.safe_load((REPO / "awx/templates.yml").read_text())
JOB_TEMPLATES = {template["name"]: template for template in RESOURCES["job_templates"]}
WORKFLOWS = {template["name"]: template for template in RESOURCES["workflow_job_templates"]}


def questions(template):
    return {question["variable"]: question for question in template["related"].get("survey_spec", {}).get("spec", [])}


def workflow_order(workflow):
    """The names of the job templates of a workflow that is one chain of successes."""
    nodes = {node["identifier"]: node for node in workflow["related"]["workflow_nodes"]}
    following = {
        name: successor["identifier"]
        for name, node in nodes.items()
        for successor in node.get("related", {}).get("success_nodes", [])
    }
    [name] = nodes.keys() - following.values()
    order = []
    while name:
        order.append(nodes[name]["unified_job_template"]["name"])
        name = following.get(name)
    return order
