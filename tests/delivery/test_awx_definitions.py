"""The templates and the execution environment. The rules for surveys and natural keys are those of AWX 24.6.1."""

import re
import subprocess

import pytest
import yaml
from ansible.parsing.dataloader import DataLoader
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._inventory.settings import RoleSettings
from awx_templates import JOB_TEMPLATES, WORKFLOWS, questions, workflow_order
from builders import COLLECTION, REPO

ALL_TEMPLATES = [*JOB_TEMPLATES.values(), *WORKFLOWS.values()]
QUESTION_TYPES = {"text", "textarea", "password", "integer", "float", "multiplechoice", "multiselect"}
every_template = pytest.mark.parametrize("template", ALL_TEMPLATES, ids=lambda template: template["name"])


def test_every_playbook_has_a_template():
    playbooks = {"site.yml", *(f"playbooks/{path.name}" for path in (REPO / "playbooks").iterdir())}
    assert sorted(template["playbook"] for template in JOB_TEMPLATES.values()) == sorted(playbooks)


def test_every_playbook_of_the_collection_is_offered_by_the_repository():
    offered = {
        play["ansible.builtin.import_playbook"]
        for template in JOB_TEMPLATES.values()
        for play in yaml.safe_load((REPO / template["playbook"]).read_text())
    }
    parts_of_others = {"check_inventory"}
    shipped = {path.stem for path in COLLECTION.glob("playbooks/*.yml")} - parts_of_others
    assert offered == {f"gpuhpc.cluster.{name}" for name in shipped}


@every_template
def test_a_second_import_finds_the_template_by_its_natural_key(template):
    kind = "job_template" if "playbook" in template else "workflow_job_template"
    organization = template.get("project", template)["organization"]
    assert template["natural_key"] == {"type": kind, "name": template["name"], "organization": organization}


@every_template
def test_survey_is_enabled_where_there_is_one(template):
    assert template["survey_enabled"] is ("survey_spec" in template["related"])


@pytest.mark.parametrize("template", list(filter(questions, ALL_TEMPLATES)), ids=lambda template: template["name"])
def test_survey_is_one_that_awx_takes(template):
    survey = template["related"]["survey_spec"]
    assert {key: type(value) for key, value in survey.items()} == {"name": str, "description": str, "spec": list}
    assert len(questions(template)) == len(survey["spec"]) > 0
    for question in survey["spec"]:
        assert [type(question[key]) for key in ("question_name", "variable", "required")] == [str, str, bool]
        assert question["type"] in QUESTION_TYPES
        assert all(type(question.get(limit, 0)) is int for limit in ("min", "max"))
        assert all(type(choice) is str for choice in question.get("choices", []))
        assert ("choices" in question) == question["type"].startswith("multi")


@every_template
def test_unanswered_survey_overrides_nothing(template):
    assert [name for name, question in questions(template).items() if "default" in question] == []


def test_questions_set_variables_that_exist():
    known = RoleSettings(DataLoader()).options.keys() | {"slurm_preview_text", "bundle_host"}
    assert {name for template in ALL_TEMPLATES for name in questions(template)} - known == set()


def test_workflow_joins_the_three_jobs_and_asks_all_their_questions():
    workflow = WORKFLOWS["gpuhpc cluster"]
    jobs = workflow_order(workflow)
    assert jobs == ["gpuhpc preflight", "gpuhpc provision", "gpuhpc validate"]
    assert questions(workflow).keys() == {name for job in jobs for name in questions(JOB_TEMPLATES[job])}
    # A node takes the workflow's inventory and limit only if its template prompts for them.
    assert all(JOB_TEMPLATES[job][f"ask_{field}_on_launch"] for job in jobs for field in ("inventory", "limit"))


def test_ansible_builder_accepts_the_environment(tmp_path):
    subprocess.run(["ansible-builder", "create", f"--context={tmp_path}"], cwd=REPO, check=True, capture_output=True)
    [recipe] = tmp_path.glob("*file")
    required = yaml.safe_load((COLLECTION / "meta/runtime.yml").read_text())["requires_ansible"]
    assert re.search(r'ANSIBLE_INSTALL_REFS="ansible-core(\S+) ansible-runner"', recipe.read_text())[1] == required


def test_backup_stays_on_the_controller():
    assert yaml.safe_load(JOB_TEMPLATES["gpuhpc backup"]["extra_vars"]) == {"backup_dest": ""}


def test_execution_environment_runs_on_generic_virtual_cpus():
    definition = yaml.safe_load((REPO / "execution-environment.yml").read_text())
    assert definition["images"]["base_image"]["name"] == "almalinux:9"
    assert definition["dependencies"]["python_interpreter"]["python_path"] == "/usr/bin/python3.12"
