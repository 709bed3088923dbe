"""The portfolio fixtures, under the real Bazel."""

import json
import shutil

import jsonschema
import pytest

from tests.support.declarations import CHECKOUT
from tests.support.repository import commit, git


def schema(name):
    return json.loads((CHECKOUT / "schemas/json" / name).read_text())


@pytest.mark.parametrize("name", ["minimal-ts", "native-modules", "monorepo-pnpm", "distroless-target"])
def test_a_fixture_gives_its_golden_files(cli, golden, gather, name):
    shutil.copytree(CHECKOUT / "tests/fixtures" / name, cli.repo, dirs_exist_ok=True)
    commit(cli.repo)
    git(cli.repo, "remote", "add", "origin", f"https://example.com/acme/{name}.git")
    context = cli.gather()
    for file in ("repo-context.yaml", "CONTEXT_REPORT.md"):
        golden(CHECKOUT / "tests/golden" / name / file, (context.folder / file).read_text())

    jsonschema.validate(context.yaml, schema("repo-context.json"))
    for raw in (context.folder / "raw").glob("*.json"):
        jsonschema.validate(json.loads(raw.read_bytes()), schema(f"raw/{raw.name}"))
    assert gather(cli.repo).files() == context.files(), "the unit tests' wiring no longer matches the rules'"
