"""What users stored with each released schema still opens. Never regenerate these fixtures: add a folder."""

import shutil

import pytest

from codegenie import sdk
from codegenie.cli.main import parse_arguments
from codegenie.mcp.tools import all_tools
from codegenie.query import Context
from codegenie.sdk.yaml_reader import parse_yaml
from codegenie_schemas import catalog
from codegenie_schemas.envelope import RawEnvelope
from codegenie_schemas.scenarios import Scenarios
from tests.support.declarations import CHECKOUT
from tests.support.repository import commit, write_files

RELEASED = ["1.0"]


@pytest.fixture(params=RELEASED)
def stored(request):
    return CHECKOUT / "tests/fixtures/compatibility" / request.param


def test_every_raw_file_fits_todays_model(stored):
    envelope = RawEnvelope.model_validate_json((stored / "context/raw/envelope.json").read_bytes())
    ran = [name for name in catalog.probe_names() if name in envelope.probes and envelope.probes[name].status == "ran"]
    assert len(ran) > 20
    for name in ran:
        catalog.facts_model(name).model_validate_json(
            (stored / "context/raw" / catalog.raw_file_name(name)).read_bytes()
        )


def test_a_stored_context_answers(stored, monkeypatch, tmp_path):
    monkeypatch.setenv("CODEGENIE_CACHE", str(tmp_path))
    monkeypatch.chdir(stored / "repository")
    with Context(stored / "context") as context:
        affected = {(found.kind, found.name) for found in context.blast_radius(["server.js"]).results}
        assert {("test", "test/server.test.js"), ("image", "Dockerfile"), ("owner", "@acme/reports")} <= affected
        assert (
            context.bundle(stored / "repository/.codegenie/tccm/distroless-migration.yaml").task_class
            == "distroless_migration"
        )


def test_the_files_that_users_wrote_load_whole(stored, gather, tmp_path):
    source = stored / "repository"
    files = {str(file.relative_to(source)): file.read_bytes() for file in source.rglob("*") if file.is_file()}
    commit(write_files(tmp_path / "repo", files))
    context = gather(tmp_path / "repo")
    for probe in ("skills_index", "conventions", "exceptions", "policy", "repo_notes"):
        assert context.warnings(probe) == []
    organization = context.yaml["organizational"]
    assert (context.yaml["repo_id"], organization["conventions"]["violated"]) == ("acme/reports", ["exec-form"])
    assert [waiver["id"] for waiver in organization["exceptions"]["active"]] == ["allowed_base_images"]
    assert [skill["name"] for skill in organization["available_skills"]] == ["distroless"]
    assert sdk.validated(parse_yaml((source / ".codegenie/scenarios.yaml").read_text()), Scenarios) != Scenarios()


# As the manual of 1.0.0 showed them, each with a text that its answer holds.
QUESTIONS = {
    "summary": "acme/reports",
    "reverse-lookup server.js --depth 0": "test/server.test.js",
    "tests-exercising server.js --limit 0": "test/server.test.js",
    "consumers fastify --depth 1": '"path": "."',
    "owners server.js": "@acme/reports",
    "blast-radius server.js --mermaid": "flowchart",
    "blast-radius server.js --markdown": "Dockerfile",
    "validation-plan server.js": "docker build",
    "constraints Dockerfile --task distroless_migration": "exec-form",
    "policy": "allowed_base_images",
    "dockerfile Dockerfile": "entrypoint.sh",
    "runtime-requirements Dockerfile": "wkhtmltopdf",
    "docs render": "0001-render-pdfs-in-process.md",
    "document ADR-0001 --offset 0": "body",
    "find-sinks": "unavailable",
    "track-taint server.js": "unavailable",
    "bundle distroless-migration": "meets_floor",
}
TOOLS = """get_repo_summary; get_dockerfile name; get_runtime_requirements name; get_blast_radius files since;
get_validation_plan files since; get_constraints paths task; get_policy; get_skill name offset; get_adr id offset;
get_document path offset; search_docs text; get_owners path; list_callers symbol depth; find_sinks category;
traverse_call_graph symbol direction depth; track_taint place; consumers_of pkg depth; producers_of pkg depth;
reverse_lookup module depth; refs_to symbol; tests_exercising symbol"""


def test_the_released_manuals_questions_are_answered(stored, monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("CODEGENIE_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(shutil.copytree(stored / "repository", tmp_path / "repo"))
    shutil.copytree(stored / "context", ".codegenie/context")
    for question, text in QUESTIONS.items():
        options = parse_arguments(["query", "--json", *question.split()])
        assert options.run(options) == 0 and text in capsys.readouterr().out, question


def test_the_released_manuals_tools_take_the_same_arguments():
    today = {tool.name: tool.input_schema()["properties"] for tool in all_tools()}
    for name, *arguments in map(str.split, TOOLS.split(";")):
        assert {*arguments, "limit"} <= today[name].keys(), name
