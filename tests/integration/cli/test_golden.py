"""Every fixture, under the real Bazel."""

import json
import shutil

import jsonschema
import pytest

from tests.support.declarations import CHECKOUT
from tests.support.repository import commit, git

FIXTURES = CHECKOUT / "tests/fixtures"
REPOSITORIES = sorted(
    [folder.name for folder in FIXTURES.iterdir() if folder.is_dir() and folder.name != "compatibility"]
    + [str(folder.relative_to(FIXTURES)) for folder in FIXTURES.glob("compatibility/*/repository")]
)
WITH_GOLDEN_FILES = ("minimal-ts", "native-modules", "monorepo-pnpm", "distroless-target")


def schema(name):
    return json.loads((CHECKOUT / "schemas/json" / name).read_text())


@pytest.mark.parametrize("name", REPOSITORIES)
def test_a_fixture_gives_its_golden_files_and_the_same_context_in_process(cli, golden, gather, name):
    shutil.copytree(FIXTURES / name, cli.repo, dirs_exist_ok=True)
    commit(cli.repo)
    git(cli.repo, "remote", "add", "origin", f"https://example.com/acme/{name}.git")
    context = cli.gather()
    for file in ("repo-context.yaml", "CONTEXT_REPORT.md") if name in WITH_GOLDEN_FILES else ():
        golden(CHECKOUT / "tests/golden" / name / file, (context.folder / file).read_text())

    jsonschema.validate(context.yaml, schema("repo-context.json"))
    for raw in (context.folder / "raw").glob("*.json"):
        jsonschema.validate(json.loads(raw.read_bytes()), schema(f"raw/{raw.name}"))
    assert gather(cli.repo).files() == context.files(), "the unit tests' wiring no longer matches the rules'"
