"""The contexts of all packages, written by the same steps as under Bazel."""

import json
import shutil

import pytest
import yaml

from codegenie.gather.written_files import files_under
from codegenie.query import Context, Unavailable
from codegenie.targets import filter as filter_step
from codegenie.targets import join, listing, write
from codegenie.targets.encoding import Encoder
from codegenie_schemas import catalog
from tests.support import in_process
from tests.support.declarations import CHECKOUT

SERVICE = CHECKOUT / "tests/fixtures/distroless-target"
FILES = {
    # It has facts of most probes, and its `.codegenie/` folder counts only at the root.
    **{
        name if name.startswith(".codegenie") else f"p/web/{name}": (SERVICE / name).read_bytes()
        for name in files_under(SERVICE)
    },
    ".github/workflows/a.yml": "on: push\njobs: {a: {steps: [{run: docker build p/app}, {run: node p/web/main.js}]}}",
    "package.json": '{"name": "root"}',
    "pnpm-workspace.yaml": "packages: ['p/*']",
    "p/lib/package.json": '{"name": "lib", "main": "index.js"}',
    "p/lib/index.js": "export function total() {}",
    'p/lib/odd":{name.js': "export function odd() {}",
    "p/docs/package.json": '{"name": "docs"}',
    "p/broken/package.json": "{",
    "p/app/Dockerfile": "FROM node\nCOPY . .\n",
    "deploy/compose.yaml": "services: {app: {build: ../p/app}, db: {image: postgres}}",
    **{f"p/{name}/main.js": f"import {{total}} from 'lib'\nexport const {name} = total()" for name in ("app", "web")},
    **{
        f"p/{name}/package.json": json.dumps({"name": name, "dependencies": {"lib": "workspace:*"}})
        for name in ("app", "web")
    },
}


@pytest.fixture
def write_targets(gather, tmp_path, monkeypatch):
    """`write_targets(groups, **selection)` gives the joined folder."""
    specs, aggregate = [], in_process.write_context_folder
    monkeypatch.setattr(in_process, "write_context_folder", lambda spec: specs.append(spec) or aggregate(spec))
    whole = gather(FILES)
    monkeypatch.chdir(whole.root)

    def run(groups, **selection):
        base, spec = tmp_path / f"{groups}-{len(selection)}", specs[0] | selection | {"all_packages": not selection}
        steps = [{key: f"{base}/{number}.{key}" for key in ("share", "folder", "entries")} for number in range(groups)]
        filter_step.run(spec | {"outputs": [step["share"] for step in steps]})
        for step in steps:
            write.run(spec | step)
        listing.run(spec | {"entries": [step["entries"] for step in steps], "folder": f"{base}/listing"})
        written = [step["folder"] for step in steps]
        inputs = {"contexts": written, "parts": [], "whole": None}
        inputs = inputs if selection else {"contexts": [], "parts": written, "whole": str(whole.folder)}
        join.run(inputs | {"parts": [*inputs["parts"], f"{base}/listing"], "folder": f"{base}/joined"})
        return base / "joined"

    return run


def contents(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_how_packages_are_grouped_changes_no_byte(write_targets):
    together = contents(write_targets(1))
    assert together == contents(write_targets(2)) == contents(write_targets(16))
    names = [target["name"] for target in yaml.safe_load(together["monorepo-context.yaml"])["targets"]]
    assert names == ["root", "app", "docs", "lib", "web"]
    assert [found["name"] for found in json.loads(together["targets/p--app/raw/deployment.json"])["workloads"]] == [
        "app"
    ]


def test_a_target_that_shares_its_code_answers_as_one_that_has_its_own(write_targets):
    joined = write_targets(2)
    shared, own = Context(joined, target="app"), Context(write_targets(1, package="app"), target="app")
    assert not (joined / "targets/p--app/raw/code").exists()
    assert {found.file for found in shared.refs("total").results} == {"p/app/main.js"}
    for verb, subject in [
        ("refs", "total"),
        ("symbols", "odd"),
        ("symbols", "web"),
        ("blast_radius", "p/lib/index.js"),
    ]:
        assert getattr(shared, verb)(subject) == getattr(own, verb)(subject)
    assert (shared.symbols("odd").total, shared.symbols("web").total) == (1, 0)


def test_a_target_taken_out_of_its_context_says_that_it_lacks_the_code(write_targets, tmp_path):
    alone = Context(shutil.copytree(write_targets(2) / "targets/p--app", tmp_path / "alone"))
    for answer in (alone.refs("total"), alone.symbols("total"), alone.outline("p/lib/index.js"), alone.routes()):
        assert isinstance(answer.confidence, Unavailable) and "no records of code" in answer.confidence.reason
    assert [found.file for found in alone.reverse_lookup("p/lib/index.js").results] == ["p/app/main.js"]


def test_facts_are_encoded_as_pydantic_does_it(gather):
    raw, encoder = gather(SERVICE).folder / "raw", Encoder()
    probes = {file.stem.replace("-", "_") for file in raw.glob("*.json")} - {"envelope", "files", "inputs"}
    assert len(probes) > 20
    for probe in [*probes, *probes]:
        facts = catalog.facts_model(probe).model_validate_json((raw / catalog.raw_file_name(probe)).read_bytes())
        assert encoder.encode(facts).decode() == facts.model_dump_json() + "\n"
