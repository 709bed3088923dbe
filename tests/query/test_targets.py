import json

import pytest

from codegenie.query import Trusted, UnknownSubject
from tests.support.repository import commit

MONOREPO = {
    "MODULE.bazel": "module(name = 'm')",
    "go.mod": "module example.com/m\n",
    "core/BUILD": "load(':defs.bzl', 'X')\ngo_library(name = 'core', srcs = glob(['*.go']), data = ['words.txt'])",
    "core/defs.bzl": "X = 1",
    "core/core.go": "package core\n",
    "core/spare.go": "package core\n",
    "core/words.txt": "",
    "core/unlisted.txt": "",
    "api/BUILD": """
go_binary(name = "api", srcs = ["main.go"], deps = ["//core"])
go_test(name = "api_test", srcs = ["api_test.go"], deps = [":api"])
sh_test(name = "soak", srcs = ["soak.sh"], data = [":api"], tags = ["manual"])
oci_image(name = "image", tars = [":api"])
oci_push(name = "push", image = ":image", repository = "example.com/acme/api")
""",
    "api/main.go": "package main\n",
    "api/api_test.go": "package main\n",
    "api/soak.sh": "",
    "far/BUILD": "cc_test(name = 'far_test', srcs = ['far_test.cc', 'helper.cc'])",
    "far/far_test.cc": "",
    "far/helper.cc": "",
    "k8s/api.yaml": "apiVersion: v1\nkind: Pod\nmetadata: {name: api}\nspec: {containers: [{name: a, image: example.com/acme/api}]}",
}
API_TESTS = ["api/api_test.go", "api/soak.sh"]


def test_the_targets_of_a_file_or_a_label(ask):
    context = ask(MONOREPO)
    found = [(target.label, target.depth) for target in context.targets("core/words.txt").results]
    assert found == [("//core:core", 0), ("//api:api", 1)]
    assert {target.label for target in context.targets("//api", depth=0).results if target.test} == {
        "//api:api_test",
        "//api:soak",
    }
    with pytest.raises(UnknownSubject, match="did you mean //api:api"):
        context.targets("//api:apo")


def test_a_change_follows_what_is_declared(ask):
    context = ask(MONOREPO)
    expected = {
        **dict.fromkeys(["core/words.txt", "core/core.go", "core/BUILD", "core/defs.bzl"], API_TESTS),
        "far/helper.cc": ["far/far_test.cc"],
        "core/unlisted.txt": [],
        "MODULE.bazel": [*API_TESTS, "far/far_test.cc"],
    }
    for file, tests in expected.items():
        answer = context.tests_exercising(file)
        assert (sorted(test.file for test in answer.results), answer.confidence) == (tests, Trusted()), file
    affected = {(found.kind, found.name) for found in context.blast_radius("core/core.go").results}
    assert {("target", "//api:push"), ("image", "//api:image"), ("workload", "api")} <= affected


def test_a_plan_uses_bazel_alone_and_lists_manual_tests_apart(ask):
    steps = ask(MONOREPO).validation_plan("core/core.go").results
    assert [(step.purpose, step.command.replace(" --skip_incompatible_explicit_targets", "")) for step in steps] == [
        ("build", "bazel build //core:core //api:api //api:image //api:push"),
        ("test", "bazel test //api:api_test"),
        ("manual", "bazel test //api:soak"),
    ]


def test_many_targets_go_into_a_pattern_file(ask):
    files = {
        "MODULE.bazel": "",
        "a.sh": "",
        "BUILD": "[sh_test(name = 't%d' % n, srcs = ['a.sh']) for n in range(300)]",
    }
    (step,) = ask(files).validation_plan("a.sh").results
    assert step.command.endswith('--target_pattern_file="$targets"') and step.covers_total == 300


def test_a_deleted_file_affects_the_targets_of_its_package(ask, tmp_path):
    commit(root := tmp_path / "repo", MONOREPO)
    (root / "core/spare.go").unlink()
    assert "//api:api_test" in [found.name for found in ask(root).blast_radius(since="HEAD").results]


def commands(context, file):
    return [step.command for step in context.validation_plan(file).results if step.purpose in ("build", "test")]


def test_nx_projects(ask):
    def project(name, **more):
        return json.dumps({"name": name, "targets": {"test": {"executor": "@nx/jest:jest"}}, **more})

    context = ask(
        {
            "package.json": '{"name": "root", "devDependencies": {"jest": "^29"}}',
            "nx.json": json.dumps({"namedInputs": {"sharedGlobals": ["{workspaceRoot}/tools/*.json"]}}),
            "tools/shared.json": "{}",
            "libs/theme/project.json": json.dumps({"name": "theme", "tags": ["ui"], "targets": {"build": {}}}),
            "libs/theme/colours.ini": "",
            "apps/shop/project.json": project("shop", implicitDependencies=["tag:ui"]),
            "apps/shop/a.spec.ts": "test('a', () => {})",
            "apps/till/project.json": project("till", implicitDependencies=["*", "!theme", "!shop", "!root"]),
            "apps/till/b.spec.ts": "test('b', () => {})",
        }
    )
    assert [package.package for package in context.consumers("theme").results] == ["shop"]
    assert commands(context, "libs/theme/colours.ini") == ["npx nx run theme:build", "npx nx run shop:test"]
    for shared in ("tools/shared.json", "package.json", "nx.json"):
        assert context.tests_exercising(shared).total == 2, shared


def test_turborepo(ask):
    scripts = {"build": "tsc", "test": "vitest run"}
    context = ask(
        {
            "package.json": '{"name": "root", "workspaces": ["apps/*"]}',
            "turbo.json": json.dumps({"globalDependencies": ["env/*.ini"], "tasks": {"build": {}, "test": {}}}),
            "env/shared.ini": "",
            "apps/web/package.json": json.dumps(
                {"name": "web", "scripts": scripts, "devDependencies": {"vitest": "^2"}}
            ),
            "apps/web/a.test.ts": "test('a', () => {})",
        }
    )
    build, test = commands(context, "env/shared.ini")
    assert build == "npx turbo run build --filter=web" and test.startswith("npx turbo run test --filter=web")


A_TEST = "cc_test(name = 't')"
LINKS = "load('@npm//:defs.bzl', 'npm_link_all_packages')\nnpm_link_all_packages(name = 'node_modules')\n"
UNWRITTEN_EDGES = {
    "an attribute's default": {
        "a/x": "",
        "a/BUILD": "filegroup(name = 'tool', srcs = ['x'])",
        "a/r.bzl": "r = rule(test = True, attrs = {'_t': attr.label(default = ':tool')})",
        "t/BUILD": "load('//a:r.bzl', 'r')\nr(name = 't')",
    },
    "a symbolic macro": {
        "t/x": "",
        "t/r.bzl": "def _m(name, **given):\n  native.cc_test(name = name, **given)\nm = macro(implementation = _m)",
        "t/BUILD": "load(':r.bzl', 'm')\nm(name = 't', srcs = ['x'])",
    },
    "toolchains by a pattern": {
        "a/b/x": "",
        "a/b/BUILD": "toolchain(name = 'c', toolchain = 'x')",
        "MODULE.bazel": "register_toolchains('//a/...')",
    },
    "a flag's script": {"tools/s.sh": "", ".bazelrc": "build --workspace_status_command=./tools/s.sh"},
    "ts_project's defaults": {"t/a.ts": "", "t/BUILD": "ts_project(name = 'l')\njs_test(name = 't', data = [':l'])"},
    "a linked member": {
        "a/x": "",
        "a/package.json": '{"name": "a"}',
        "a/BUILD": "npm_package(name = 'pkg', srcs = ['x'])",
        "t/package.json": '{"dependencies": {"a": "workspace:*"}}',
        "t/BUILD": LINKS + "js_test(name = 't', data = [':node_modules/a'])",
    },
}


@pytest.mark.parametrize("case", UNWRITTEN_EDGES)
def test_an_edge_that_no_attribute_of_the_call_spells_out(ask, case):
    changed, *_ = files = UNWRITTEN_EDGES[case]
    plan = ask({"MODULE.bazel": "", "t/BUILD": A_TEST} | files).validation_plan(changed).results
    assert any(step.purpose == "test" and {"//t:t", "//t:all"} & set(step.covers) for step in plan)
