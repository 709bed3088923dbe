from tests.support.real_tools import real_tools
from tests.support.repository import commit, write_files
from tests.support.scip import index

BUILD = """load("@rules_codegenie//rules:defs.bzl", "repo_context")

repo_context(name = "repo_context", probes = ["@rules_codegenie//probes/semantics/scip_index"], %s)
"""


def test_an_index_from_the_rule_goes_stale_with_an_edit_and_a_commit(consumer):
    root = consumer.lay_out({"a.rb": "1\n", ".gitignore": "bazel-*\n*.scip\n*.lock\n"})
    head = commit(root)
    write_files(
        root, {"a.scip": index({"a.rb": b""}), "BUILD.bazel": BUILD % f'indexes = {{":a.scip": "scip@{head}"}}'}
    )

    def freshness():
        build = consumer.build()
        found = consumer.context().yaml["index_health"]["scip"]["freshness"]
        return found.get("reason", found)["kind"], build.ran("CodegenieProbe")

    assert freshness() == ("fresh", ["scip_index"])
    write_files(root, {"a.rb": "2\n"})
    assert freshness() == ("digest_mismatch", [])
    commit(root)
    assert freshness() == ("commits_behind", [])


def test_an_edit_indexes_only_its_own_project_again(consumer):
    real_tools("scip-typescript")
    files = {
        "api/package.json": "{}",
        "api/a.ts": "export let a",
        "web/tsconfig.json": "{}",
        "web/a.ts": "export let a",
    }
    root = consumer.lay_out({**files, "BUILD.bazel": BUILD % 'profile = "full"'})
    write_files(root, {"MODULE.bazel": (root / "MODULE.bazel").read_text() + "codegenie.installed_tools()\n"})
    assert consumer.build().ran("CodegenieExtract") == ["scip_typescript"] * 2
    write_files(root, {"web/a.ts": "export let a, b"})
    assert consumer.build().ran("CodegenieExtract") == ["scip_typescript"]
    symbols = consumer.context().raw("scip_index")["symbols"]
    assert sorted(symbol["name"] for symbol in symbols if symbol["kind"] == "term") == ["a", "a", "b"]
