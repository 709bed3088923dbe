from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codegenie_schemas.slices.manifests import Manager
from probes.semantics.dep_graph.strategies import STRATEGIES
from tests.support.manifests import package_json


def graph(gather, files):
    return gather(files, "dep_graph").raw("dep_graph")


def edges(facts):
    return [(edge["from_path"], edge["to_path"]) for edge in facts["edges"]]


def node_workspace(needs, manager="npm@10.0.0"):
    files = {f"{name}/package.json": package_json(name, **fields) for name, fields in needs.items()}
    return files | {"package.json": package_json(workspaces=["*"], packageManager=manager)}


def test_every_manager_has_a_strategy():
    assert set(STRATEGIES) == set(get_args(Manager))


@pytest.mark.parametrize(
    ("manager", "settings", "linked"),
    [
        ("npm@10.0.0", {}, ["in-range", "protocol"]),
        ("yarn@4.0.0", {}, ["in-range", "protocol"]),
        ("yarn@4.0.0", {".yarnrc.yml": "enableTransparentWorkspaces: false"}, ["protocol"]),
        ("pnpm@9.0.0", {}, ["protocol"]),
        ("pnpm@8.0.0", {}, ["in-range", "protocol"]),
        ("pnpm@9.0.0", {".npmrc": "link-workspace-packages=true"}, ["in-range", "protocol"]),
        (
            "pnpm@9.0.0",
            {"pnpm-workspace.yaml": "packages: ['*']\noverrides: {older: 'workspace:*'}"},
            ["older", "protocol"],
        ),
    ],
)
def test_what_each_node_manager_links(gather, manager, settings, linked):
    wanted = {"in-range": "^1.0.0", "older": "^0.9.0", "aliased": "npm:aliased@1.0.0", "protocol": "workspace:^"}
    needs = {"app": {"dependencies": wanted}, **{name: {} for name in wanted}}
    facts = graph(gather, node_workspace(needs, manager) | settings)
    assert edges(facts) == [("app", name) for name in linked]
    assert {each["package"] for each in facts["external"]} == set(wanted) - set(linked)


def test_workspace_aliases_and_a_missing_member(gather):
    wanted = {"nick": "workspace:ui@*", "light": "workspace:../dark", "gone": "workspace:*"}
    context = gather(node_workspace({"app": {"dependencies": wanted}, "ui": {}, "light": {}, "dark": {}}), "dep_graph")
    facts = context.raw("dep_graph")
    assert edges(facts) == [("app", "dark"), ("app", "ui")]
    assert [(each["package"], each["reason"]) for each in facts["unresolved"]] == [("gone", "not_found")]
    assert context.warnings("dep_graph") == [("unresolved_dependency", "app/package.json", 7)]


def test_the_other_ecosystems(gather):
    pom = "<project><groupId>g</groupId><artifactId>{}</artifactId><version>1</version><dependencies>{}</dependencies></project>"
    on_lib = "<dependency><groupId>g</groupId><artifactId>lib</artifactId><version>{}</version></dependency>"
    files = {
        "uv/pyproject.toml": '[tool.uv.workspace]\nmembers = ["*"]\n[tool.uv.sources]\nthe-lib = { workspace = true }\n',
        "uv/app/pyproject.toml": '[project]\nname = "app"\ndependencies = ["the.lib[x]>=1"]\n',
        "uv/lib/pyproject.toml": '[project]\nname = "The_Lib"\n',
        "go/go.work": "use (\n./app\n./lib\n)\n",
        "go/app/go.mod": "module app\nrequire lib v0.0.0\n",
        "go/lib/go.mod": "module lib\n",
        "go/published/go.mod": "module other\nrequire lib v1.0.0\n",
        "cargo/app/Cargo.toml": '[package]\nname = "app"\n[dependencies]\nnick = { path = "../lib", package = "lib" }\n',
        "cargo/lib/Cargo.toml": '[package]\nname = "lib"\n[dev-dependencies]\napp = "1"\n',
        "maven/app/pom.xml": pom.format("app", on_lib.format(1)),
        "maven/older/pom.xml": pom.format("older", on_lib.format("0.9")),
        "maven/lib/pom.xml": pom.format("lib", ""),
        "gradle/settings.gradle": "include 'app', 'lib'\n",
        "gradle/app/build.gradle": "dependencies { api project(path: ':lib') }\n",
        "dotnet/app/A.csproj": '<Project><ItemGroup><ProjectReference Include="..\\lib\\L.csproj"/></ItemGroup></Project>',
        "dotnet/lib/L.csproj": "<Project/>",
        "gem/app/Gemfile": "path '..' do\n  gem 'lib'\nend\n",
        "gem/lib/lib.gemspec": "",
        "php/app/composer.json": '{"repositories": [{"type": "path", "url": "../*"}], "require": {"a/lib": "*"}}',
        "php/lib/composer.json": '{"name": "a/lib"}',
    }
    kinds = sorted({path.partition("/")[0] for path in files})
    assert edges(graph(gather, files)) == [(f"{kind}/app", f"{kind}/lib") for kind in kinds]


def test_a_tie_is_listed_and_not_picked(gather):
    lib = '[project]\nname = "lib"\n'
    facts = graph(gather, {"requirements.txt": "lib\n", "a/pyproject.toml": lib, "b/pyproject.toml": lib})
    assert (facts["edges"], facts["unresolved"][0]["candidates"]) == ([], ["a", "b"])


def test_a_folder_is_one_package(gather):
    files = {
        "Cargo.toml": '[package]\nname = "core"\n[dependencies]\nx = "1"\n',
        "pyproject.toml": '[project]\nname = "py"\n',
    }
    (package,) = graph(gather, files)["packages"]
    assert (package["name"], package["other_names"]) == ("core", [{"name": "py", "ecosystem": "pypi"}])


def test_a_gradle_project_is_also_known_without_its_group(gather):
    (package,) = graph(gather, {"core/build.gradle": "group = 'acme'\n"})["packages"]
    assert (package["name"], package["other_names"][0]["name"]) == ("acme:core", "core")


def test_a_cycle_says_whether_it_is_there_at_runtime(gather):
    links = {"a": "b", "b": "c", "c": "a", "x": "y"}
    needs = {name: {"dependencies": {other: "*"}} for name, other in links.items()} | {
        "y": {"devDependencies": {"x": "*"}}
    }
    context = gather(node_workspace(needs), "dep_graph")
    assert [(each["example"], each["at_runtime"]) for each in context.raw("dep_graph")["cycles"]] == [
        (["a", "b", "c"], True),
        (["x", "y"], False),
    ]
    assert "`a → b → c → a`" in context.report


PACKAGES = list("abcdefgh")


@settings(max_examples=6)
@given(st.fixed_dictionaries({name: st.sets(st.sampled_from(PACKAGES), max_size=2) for name in PACKAGES}))
def test_cycles_hold_exactly_the_packages_that_reach_themselves(gather, wanted):
    reach = uses = {name: others - {name} for name, others in wanted.items()}
    for _ in uses:
        reach = {name: reach[name].union(*(uses[other] for other in reach[name])) for name in uses}
    facts = graph(
        gather, node_workspace({name: {"dependencies": dict.fromkeys(sorted(uses[name]), "*")} for name in uses})
    )
    assert {path for cycle in facts["cycles"] for path in cycle["paths"]} == {
        name for name in uses if name in reach[name]
    }
    for example in (cycle["example"] for cycle in facts["cycles"]):
        assert all(name in uses[example[index - 1]] for index, name in enumerate(example))


@pytest.mark.parametrize(
    ("root", "linked"),
    [
        ({"pnpm-workspace.yaml": "packages: ['*']"}, False),
        ({"pnpm-workspace.yaml": "packages: ['*']", ".npmrc": "  link-workspace-packages=true"}, True),
        ({"package.json": '{"workspaces": ["*"]}'}, True),
        ({"package.json": '{"workspaces": ["*"]}', ".yarnrc.yml": "enableTransparentWorkspaces: false"}, False),
    ],
)
def test_the_import_graph_agrees_on_whether_a_range_is_the_workspaces_own(gather, root, linked):
    files = {
        "lib/package.json": '{"name": "lib", "version": "2.1.0"}',
        "lib/index.js": "",
        "web/package.json": '{"name": "web", "dependencies": {"lib": "~2.1"}}',
        "web/a.js": "import 'lib'",
    }
    context = gather(files | root, "dep_graph", "import_graph")
    assert (bool(context.raw("dep_graph")["edges"]), bool(context.edges())) == (linked, linked)
