"""How a Bazel module offers tools."""

import os

from tests.support.real_tools import own_tools, real_tools
from tests.support.repository import commit, fake_secret

BUILD = """load("@rules_codegenie//rules:defs.bzl", "repo_context")

exports_files(["rg.sh"])

repo_context(name = "repo_context", probes = ["@rules_codegenie//probes/scanners/ripgrep_curated"], profile = "full")
"""


def build_with(consumer, tag, *options):
    root = consumer.lay_out({"BUILD.bazel": BUILD, "run.sh": "chmod 777 /srv\n"})
    (root / "rg.sh").write_text(f'#!/bin/sh\nexec {real_tools("ripgrep")["ripgrep"].location} "$@"\n')
    (root / "rg.sh").chmod(0o755)
    with open(root / "MODULE.bazel", "a") as module:
        module.write(f"\n{tag}\n")
    consumer.build("//:repo_context", *options)
    return consumer.context()


def test_no_tool_is_used_unless_the_module_asks(consumer):
    assert build_with(consumer, "").status("ripgrep_curated")["reason"] == "tool_missing"


def test_a_tool_may_be_a_label(consumer):
    summary = build_with(consumer, 'codegenie.tool(name = "ripgrep", target = "//:rg.sh")').yaml["ripgrep_curated"]
    assert (summary["findings"], summary["tool_version"]) == (1, None)


def test_a_running_server_notices_an_installation(consumer, tmp_path):
    (folder := tmp_path / "tools").mkdir()
    options = f"--repo_env=CODEGENIE_TOOLS={folder}"
    build_with(consumer, "codegenie.installed_tools()", options)
    own_tools(tmp_path, "ripgrep")
    (folder / ".codegenie-stamp").write_text(os.urandom(8).hex())
    consumer.build("//:repo_context", options)
    assert consumer.context().yaml["ripgrep_curated"]["tool_version"] == "15.2.0"


def test_rules_and_the_history_may_come_from_folders(consumer):
    real_tools("ripgrep", "kingfisher")
    probes = [f"@rules_codegenie//probes/scanners/{name}" for name in ("ripgrep_curated", "secret_scan")]
    build = f"""load("@rules_codegenie//rules:defs.bzl", "repo_context")
repo_context(name = "repo_context", probes = {probes}, profile = "full")
"""
    files = {
        "BUILD.bazel": build,
        "acme/ripgrep/a.yaml": "rules: [{id: mine, pattern: ^T=}]",
        ".gitignore": "/bazel-*\n",
    }
    root = consumer.lay_out(files)
    with open(root / "MODULE.bazel", "a") as module:
        module.write('codegenie.installed_tools()\ncodegenie.folder(name = "git", path = ".git")\n')
        module.write('codegenie.folder(name = "rules", path = "acme")\n')
    added = commit(root, {".env": f"T={fake_secret('ghp_')}\n"})
    consumer.build()
    assert [each["rule"] for each in consumer.context().raw("ripgrep_curated")["findings"]] == ["mine"]
    assert [each["commit"] for each in consumer.context().raw("secret_scan")["history_findings"]] == [added]


def test_only_the_large_packages_of_a_large_workspace_are_indexed_apart(consumer):
    sizes = {"large": 0, "large/core": 250, "large/web": 60, "large/tiny": 3, "small": 0, "small/a": 60, "small/b": 60}
    files = {f"{folder}/m{number}.ts": "" for folder, size in sizes.items() for number in range(size)}
    files |= {f"{folder}/package.json": "{}" for folder in sizes}
    build = BUILD.replace("scanners/ripgrep_curated", "semantics/scip_index").replace("rg.sh", "fails.sh")
    root = consumer.lay_out(files | {"BUILD.bazel": build, "fails.sh": "#!/bin/sh\nexit 1\n"})
    (root / "fails.sh").chmod(0o755)
    with open(root / "MODULE.bazel", "a") as module:
        module.write('\ncodegenie.tool(name = "scip-typescript", target = "//:fails.sh")\n')
    consumer.build()
    roots = [source["root"] for source in consumer.context().raw("scip_index")["sources"]]
    assert roots == ["large", "large/core", "large/web", "small"]
