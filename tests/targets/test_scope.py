import json

import pytest

from codegenie.targets.listing import folder_name
from codegenie.targets.scope import Repository, UnknownPackage
from codegenie_schemas.envelope import Target
from codegenie_schemas.slices.dep_graph import DepGraphFacts
from codegenie_schemas.slices.import_graph import ImportGraph


def package(name, runtime=(), dev=()):
    lists = {"dependencies": runtime, "devDependencies": dev}
    return json.dumps({"name": name, **{key: dict.fromkeys(names, "workspace:*") for key, names in lists.items()}})


FILES = {
    "package.json": '{"name": "root"}',
    "pnpm-workspace.yaml": "packages: ['p/*']",
    "root-script.js": "",
    ".github/workflows/ci.yml": "on: push\njobs: {}",
    "shared/util.js": "",
    "shared/unused.js": "",
    "p/app/package.json": package("app", ["lib"], ["testing"]),
    "p/app/main.js": "import '../../shared/util.js'",
    "p/app/example/package.json": package("example"),
    "p/lib/package.json": package("lib", ["core"], ["docs"]),
    **{f"p/{name}/package.json": package(name) for name in ("core", "testing", "docs")},
}


@pytest.fixture
def repository(gather):
    context = gather(FILES, "dep_graph", "import_graph")
    graph, imports = DepGraphFacts(**context.raw("dep_graph")), ImportGraph(**context.raw("import_graph"))
    return Repository(sorted(FILES), graph, imports, None, None)


@pytest.mark.parametrize("wanted", ["app", "p/app", "./p/app/"])
def test_a_package_has_what_it_needs_but_not_its_dependencies_development_ones(repository, wanted):
    left_out = FILES.keys() - repository.scope_of_package(wanted).paths
    assert left_out == {"root-script.js", "shared/unused.js", "p/app/example/package.json", "p/docs/package.json"}


def test_any_folder_serves_and_anything_else_is_named(repository):
    assert "shared/unused.js" in repository.scope_of_package("shared").paths
    with pytest.raises(UnknownPackage, match="did you mean testing"):
        repository.scope_of_package("testin")


def test_targets_get_folders_of_their_own():
    paths = [".", "a/b", "a--b", "A/b", "a b", "a/b/c", "x" * 300, "../x"]
    names = [folder_name(Target.model_construct(label=None, path=path)) for path in paths]
    assert names[:2] == ["_root", "a--b"]
    assert len(set(names)) == len(paths) and all("/" not in name and len(name) < 200 for name in names)
