import pytest
import yaml

from tests.support.repository import commit, write_files


@pytest.fixture
def root(consumer):
    root = consumer.lay_out(example="monorepo")
    commit(root)
    return root


def rebuilt(consumer):
    """The packages whose contexts were written again."""
    spawns = consumer.build("//:monorepo_context").spawns
    return {spawn.label for spawn in spawns if spawn.mnemonic == "CodegenieAggregate"}


def test_a_target_has_its_own_files_its_dependencies_and_what_governs_it(consumer, root):
    consumer.build("//:monorepo_context", "//services/pay:context")
    pay = consumer.context("services/pay/context")
    files = {file["path"] for file in pay.raw("files")["files"]}
    assert {"services/pay/main.ts", "services/pay/Dockerfile", "lib/money/index.ts", "CODEOWNERS"} <= files
    assert not pay.holds("services/mail/") and not pay.holds("services/web/")
    assert pay.edges() == {("services/pay/main.ts", "lib/money/index.ts")}
    assert [image["path"] for image in pay.yaml["containerization"]["dockerfiles"]] == ["services/pay/Dockerfile"]

    joined = yaml.safe_load((root / "bazel-bin/monorepo_context/monorepo-context.yaml").read_text())
    owners = {target["name"]: target["owners"] for target in joined["targets"]}
    assert owners == {
        "//lib/money:money": ["@acme/platform"],
        "//services/mail:mail": [],
        "//services/pay:pay": ["@acme/payments"],
        "@acme/web": [],
    }
    assert [(edge["from"], edge["to"]) for edge in joined["edges"]] == [("//services/pay:pay", "//lib/money:money")]
    web = consumer.context("monorepo_context/targets/services--web")
    assert web.edges() == {("services/web/main.ts", "lib/money/index.ts")}
    assert web.status("dockerfile")["status"] == "skipped"


def test_an_edit_stops_at_the_other_targets_filters(consumer, root):
    consumer.build("//:monorepo_context")
    write_files(root, {"services/mail/main.ts": "import 'nodemailer'\nexport const post = 1\n"})
    assert rebuilt(consumer) == {"//services/mail:context"}
    write_files(root, {"lib/money/index.ts": "import 'decimal.js'\nexport const round = 1\n"})
    assert rebuilt(consumer) == {"//lib/money:context", "//services/pay:context", "//:web_context"}


def test_an_unknown_package_is_named(consumer, root):
    write_files(root, {"services/web/package.json": '{"name": "@acme/webs"}'})
    assert "did you mean @acme/webs" in consumer.attempt("//:web_context").output


def test_the_gate_fails_on_a_violation_until_it_is_waived(consumer, root):
    def gate():
        return consumer.attempt("//:repo_context_test", "--test_output=errors", command="test")

    assert gate().exit_code == 0
    rules = "rules: [{id: pinned, kind: dockerfile_pattern, pattern: '@sha256:', file_glob: 'services/pay/*'}]"
    write_files(root, {".codegenie/conventions/a.yaml": rules})
    failed = gate()
    assert failed.exit_code == 3
    assert "error: services/pay/Dockerfile: the convention pinned is violated\nhint: meet the" in failed.output
    write_files(root, {".codegenie/exceptions.yaml": "exceptions: [{id: pinned, reason: Soon, expires: 2026-01-01}]"})
    assert gate().exit_code == 0


HIDDEN = """
def _impl(ctx):
    out = ctx.actions.declare_file(ctx.label.name + ".out")
    ctx.actions.run_shell(outputs = [out], command = "exit 1")
    return [DefaultInfo(executable = out)]

check_test = rule(
    implementation = _impl,
    test = True,
    attrs = {"srcs": attr.label_list(allow_files = True), "deps": attr.label_list()},
)

def checks(name):
    check_test(name = "".join(reversed(name.elems())), srcs = ["a.txt"], deps = ["//lib/" + "money"], visibility = ["//visibility:public"])
"""
ASPECT_BUILD = """load("@rules_codegenie//rules:defs.bzl", "repo_context")
repo_context(
    name = "repo_context",
    probes = ["@rules_codegenie//probes/repo_map/bazel_graph"],
    targets = ["//checks:cba"],
    testonly = True,
)
"""


def test_an_aspect_gives_the_targets_that_a_macro_hides_and_builds_none(consumer):
    checks = {"checks/defs.bzl": HIDDEN, "checks/BUILD": 'load(":defs.bzl", "checks")\nchecks(name = "abc")\n'}
    consumer.lay_out({**checks, "checks/a.txt": "", "BUILD.bazel": ASPECT_BUILD}, example="monorepo")
    consumer.build()
    targets = {target["label"]: target for target in consumer.context().raw("bazel_graph")["targets"]}
    hidden = targets["//checks:cba"]
    assert (hidden["rule"], hidden["test"], hidden["exact"]) == ("check_test", True, True)
    assert (hidden["test_sources"], hidden["needs"]) == (["checks/a.txt"], ["//lib/money:money"])
    assert targets["//lib/money:money"]["sources"] == ["lib/money/index.ts"]
    assert consumer.context().warnings("bazel_graph") == []
