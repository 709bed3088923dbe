import json

import pytest

from tests.support.repository import commit


def graph(gather, files, **options):
    context = gather({"MODULE.bazel": "module(name = 'm')"} | files, "bazel_graph", **options)
    context.targets = {target["label"]: target for target in context.raw("bazel_graph")["targets"]}
    return context


def needs(gather, files):
    return {label: target["sources"] + target["needs"] for label, target in graph(gather, files).targets.items()}


def test_a_glob_has_excludes_and_stops_at_a_package(gather):
    files = dict.fromkeys(["p/a.c", "p/a_test.c", "p/deep/b.c", "p/inner/c.c", "p/inner/BUILD", "p/[x].c"], "")
    build = "cc_library(name = 'p', srcs = glob(['**/*.c'], exclude = ['*_test.c', '[x].c']))"
    assert needs(gather, files | {"p/BUILD": build}) == {"//p:p": ["p/a.c", "p/deep/b.c"]}


def test_variables_selects_comprehensions_and_any_attribute(gather):
    build = """
NAMES = ["a", "b"]
config_setting(name = "linux")
[cc_library(name = "%s_lib" % n, srcs = ["{}.c".format(n)]) for n in NAMES if n != "c"]
cc_test(name = "t", deps = [":a_lib"] + select({":linux": ["@m//p:b_lib"], "//conditions:default": ["@zlib"]}))
custom(name = "c", script = "run.sh", tools_by_name = {"x": "//p:t"}, tags = ["a_lib"], importpath = "t")
alias(name = "other", actual = "c")
genrule(name = "gen", outs = ["made.h"])
filegroup(name = "g", srcs = ["made.h", "t_deploy.jar"])
test_suite(name = "suite")
"""
    assert needs(gather, dict.fromkeys(["p/a.c", "p/b.c", "p/run.sh"], "") | {"p/BUILD.bazel": build}) == {
        "//p:linux": [],
        "//p:a_lib": ["p/a.c"],
        "//p:b_lib": ["p/b.c"],
        "//p:t": ["//p:a_lib", "//p:b_lib", "//p:linux"],
        "//p:c": ["p/run.sh", "//p:t"],
        "//p:other": ["//p:c"],
        "//p:gen": [],
        "//p:g": ["//p:gen", "//p:t"],
        "//p:suite": ["//p:t"],
    }


def test_the_repositorys_macros_and_rules_are_followed(gather):
    definitions = """
load("@rules_python//python:defs.bzl", real_test = "py_test")
checked = rule(implementation = None, test = True, attrs = {"_tool": attr.label(default = Label(":tool"))})
def suite(name, cases, extra = None, **kwargs):
    for case in cases:
        real_test(name = name + "_" + case.removesuffix(".py"), srcs = [case], deps = (extra or []) + [Label(":tool")], **kwargs)
"""
    context = graph(
        gather,
        {
            "t/BUILD": "sh_binary(name = 'tool')",
            "t/defs.bzl": definitions,
            "p/BUILD": "load('//t:defs.bzl', 'checked', 'suite')\nsuite(name = 's', cases = ['a.py'], tags = ['manual'])\nchecked(name = 'c')",
            "p/a.py": "",
        },
    )
    made, checked = context.targets["//p:s_a"], context.targets["//p:c"]
    assert (made["rule"], made["test"], made["manual"], made["line"]) == ("py_test", True, True, 2)
    assert (made["test_sources"], made["needs"]) == (["p/a.py"], ["//t:tool"])
    assert (checked["rule"], checked["test"], checked["needs"]) == ("checked", True, ["//t:tool"])
    assert {"path": "p/BUILD", "loads": ["t/defs.bzl"]} in context.raw("bazel_graph")["build_files"]


def test_what_another_module_decides_widens(gather):
    context = graph(
        gather,
        {
            "t/BUILD": "sh_binary(name = 'tool')",
            "t/defs.bzl": "load('@x//:v.bzl', 'ALL')\ndef each_test(name):\n    for v in ALL:\n        native.sh_test(name = v, data = ['//t:tool'])",
            "p/BUILD": "load('//t:defs.bzl', 'each_test')\neach_test(name = 'e')",
            "q/BUILD": "load('@x//:v.bzl', 'ALL')\n[sh_test(name = v, deps = ['//t:tool']) for v in ALL]",
            "q/any.txt": "",
            "r/BUILD": "not starlark (",
        },
    )
    inexact = {label: (t["test"], t["needs"]) for label, t in context.targets.items() if not t["exact"]}
    assert inexact == {"//p:e": (True, ["//t:tool"]), "//q:all": (True, ["//t:tool"]), "//r:all": (True, [])}
    assert context.targets["//q:all"]["sources"] == ["q/BUILD", "q/any.txt"]
    assert ("parse_error", "r/BUILD", 1) in context.warnings("bazel_graph")


@pytest.mark.parametrize(
    "statement",
    [
        "x = [a for a in range(90000) for b in range(90000)]",
        "x = 'a' * 10000000000",
        "def f(): return f()\nf()",
        "x = ['a']\n" + "x = x + x\n" * 60,
        "x = '{0.__class__}'.format('').__len__()",
        "import os",
        "while True: pass",
    ],
    ids=range(7),
)
def test_a_file_that_would_run_away_is_given_up_on(gather, statement):
    context = graph(gather, {"BUILD": f"cc_library(name = 'kept')\n{statement}"})
    assert [warning[0] for warning in context.warnings("bazel_graph")] == [
        "not_static"
    ] and "//:kept" in context.targets


def test_modules_within_modules(gather):
    files = {
        "MODULE.bazel": "bazel_dep(name = 'inner', repo_name = 'in')\nlocal_path_override(module_name = 'inner', path = 'in')\n"
        "pip.parse(lock = '//:lock.txt')\nregister_toolchains('//cc:all')\n# '//:unused.txt'",
        **dict.fromkeys(["lock.txt", "unused.txt", ".bazelrc", "in/MODULE.bazel"], ""),
        ".bazelignore": "old\n",
        "BUILD": "alias(name = 'a', actual = '@in//:a')",
        "cc/BUILD": "toolchain(name = 'gcc')",
        "in/BUILD": "cc_library(name = 'a')",
        "old/BUILD": "cc_library(name = 'ignored')",
    }
    facts = gather(files, "bazel_graph").raw("bazel_graph")
    assert [(t["module"], t["label"], t["needs"]) for t in facts["targets"]] == [
        (".", "//:a", ["in//:a"]),
        (".", "//cc:gcc", []),
        ("in", "//:a", []),
    ]
    settings = [".bazelignore", ".bazelrc", "MODULE.bazel", "lock.txt"]
    assert facts["modules"][0] == {"path": ".", "settings": settings, "needs": ["//cc:gcc"]}


def test_bazels_own_word_replaces_a_guess_and_can_go_stale(gather, tmp_path):
    rule = {"name": "//:v1", "ruleClass": "sh_test", "ruleInput": ["//:a.sh", "@x//:y"]}
    files = {
        "MODULE.bazel": "",
        "BUILD": "[sh_test(name = v) for v in ALL]",
        "a.sh": "",
        ".gitignore": "q.jsonl\n.codegenie",
    }
    head = commit(root := tmp_path / "repo", files)
    (root / "q.jsonl").write_text(json.dumps({"type": "RULE", "rule": rule}))
    (root / ".codegenie").mkdir()
    (root / ".codegenie/config.yaml").write_text(f"indexes: [{{kind: bazel, path: q.jsonl, commit: '{head}'}}]")
    context = gather(root, "bazel_graph")
    assert [(t["label"], t["sources"], t["test"]) for t in context.raw("bazel_graph")["targets"]] == [
        ("//:v1", ["a.sh"], True)
    ]
    assert context.yaml["index_health"]["bazel"]["freshness"]["kind"] == "fresh"
    (root / "BUILD").write_text("")
    assert gather(root, "bazel_graph").yaml["index_health"]["bazel"]["freshness"]["reason"]["path"] == "BUILD"
    (root / "q.jsonl").write_text("//:v1\n")
    assert gather(root, "bazel_graph").warnings("bazel_graph") == [("parse_error", "q.jsonl", 1)]
