"""What users stored with each released schema still opens. Never regenerate these fixtures: add a folder."""

import pytest

from codegenie import sdk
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
