"""`codegenie tools`, with shell scripts for the installers and the tools."""

import json
import os
import re
import shutil
import sqlite3

import pytest

from codegenie.cli.main import main
from codegenie.toolbox import catalog, discovery
from tests.support.declarations import CHECKOUT
from tests.support.real_tools import fake_tool

# The prefix is conda's fifth argument.
CONDA = """mkdir -p "$5/bin"; printf '#!/bin/sh\\necho 15.2.0\\n' > "$5/bin/rg"; chmod +x "$5/bin/rg"; echo "$@" >> "$0.log" """
GRYPE = """case $2 in import) mkdir -p "$GRYPE_DB_CACHE_DIR/6"; cp "$3" "$GRYPE_DB_CACHE_DIR/6/vulnerability.db" ;;
update) echo unreachable >&2; exit 1 ;; *) echo 0.110.0 ;; esac"""


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    """The only folder on PATH."""
    (folder := tmp_path / "bin").mkdir()
    for name in ("mkdir", "chmod", "cp"):
        (folder / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("CODEGENIE_TOOLS", str(tmp_path / "tools"))
    monkeypatch.setattr(os, "umask", lambda _: 0)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    return folder


def listed(capsys):
    capsys.readouterr()
    assert main(["tools", "list", "--json"]) == 0
    return {tool["name"]: tool for tool in json.loads(capsys.readouterr().out)}


def test_the_list_says_how_to_get_what_is_missing(capsys):
    assert main(["tools", "list"]) == 0
    printed = capsys.readouterr().out
    assert re.search(r"syft +missing +sbom +codegenie tools install syft\n", printed)
    assert "install the package bubblewrap" in printed


def test_a_pinned_tool_is_installed_once_and_wins_over_the_one_on_path(programs, capsys):
    fake_tool(programs / "micromamba", CONDA)
    fake_tool(programs / "rg", "echo ripgrep 13.0.0")
    assert listed(capsys)["ripgrep"]["version"] == "13.0.0"
    assert main(["tools", "install", "ripgrep"]) == main(["tools", "install", "ripgrep"]) == 0
    (call,) = (programs / "micromamba.log").read_text().splitlines()
    assert call.endswith("ripgrep==15.2.0")
    assert listed(capsys)["ripgrep"]["location"] == str(catalog.executable_of("ripgrep"))


def test_a_failed_installation_is_not_used_and_does_not_stop_the_others(programs, capsys):
    fake_tool(programs / "micromamba", CONDA)
    assert main(["tools", "install", "syft", "scip-python", "ripgrep"]) == 3
    assert "error: not installed: syft, scip-python\n" in capsys.readouterr().err
    assert {name for name, tool in listed(capsys).items() if tool["version"]} == {"ripgrep"}


@pytest.mark.parametrize("arguments", [["nothing"], ["strace"], ["syft", "--from", "/"], ["grype-db", "--from", "/"]])
def test_bad_arguments(arguments, capsys):
    assert main(["tools", "install", *arguments]) == 2
    assert capsys.readouterr().err.startswith("error: ")


def test_a_tool_on_path_is_identified_by_its_content_and_not_its_place(programs, tmp_path, monkeypatch):
    fake_tool(programs / "gitleaks", "echo 8.30.0")
    first = discovery.find("gitleaks")
    monkeypatch.setenv("PATH", str(programs := programs.rename(tmp_path / "moved")))
    assert discovery.find("gitleaks")[:3] == ("8.30.0", first.digest, str(programs / "gitleaks"))
    fake_tool(programs / "gitleaks", "echo 8.30.0 # patched")
    assert discovery.find("gitleaks").digest != first.digest


def test_no_tool_is_found_that_is_broken_too_old_or_in_the_working_folder(programs, monkeypatch):
    for script in ("exit 1", 'test "$1" = version && echo 8.16.0'):
        fake_tool(programs / "gitleaks", script)
        assert discovery.find("gitleaks") is None
    fake_tool(programs / "gitleaks", "echo 8.30.0")
    monkeypatch.chdir(programs)
    monkeypatch.setenv("PATH", ".:")
    assert discovery.find("gitleaks") is None


def test_the_database_is_replaced_only_by_a_good_one(programs, tmp_path, capsys):
    fake_tool(programs / "grype", GRYPE)
    digests = set()
    for day in ("2026-01-01", "2026-02-02"):
        with sqlite3.connect(tmp_path / day) as database:
            database.execute("CREATE TABLE db_metadata AS SELECT ? AS build_timestamp", [f"{day} 00:00:00+00:00"])
        assert main(["tools", "install", "grype-db", "--from", str(tmp_path / day)]) == 0
        digests.add(discovery.find("grype-db").digest)
    assert main(["tools", "install", "grype-db", "--from", str(programs / "grype")]) == 3
    assert main(["tools", "install", "grype-db"]) == 3
    assert (listed(capsys)["grype-db"]["version"], len(digests)) == ("2026-02-02", 2)


@pytest.mark.parametrize("name", [name for name in catalog.PINNED if catalog.lock_file(name)])
def test_each_lock_holds_the_pinned_version(name):
    version = re.escape(catalog.PINNED[name].version)
    assert re.search(rf'{name}(-\w+)?(==|": "){version}\b', catalog.lock_file(name).read_text())


def test_the_rules_and_the_docs_know_what_can_be_installed():
    listed_in_rules = re.search(r"INSTALLABLE = (\[.*?\])", (CHECKOUT / "rules/private/tools.bzl").read_text())[1]
    assert set(json.loads(listed_in_rules)) == {*catalog.PINNED, catalog.GRYPE_DATABASE}
    page = (CHECKOUT / "docs/tools.md").read_text()
    assert [name for name, pin in catalog.PINNED.items() if f"| `{name}` | {pin.version} |" not in page] == []


def test_rustups_stand_in_is_followed_to_the_program_or_passed_over(programs, tmp_path):
    real = tmp_path / "rust-analyzer"
    fake_tool(programs / "rustup", f"[ -e {real} ] && echo {real}")
    (programs / "rust-analyzer").symlink_to("rustup")
    assert discovery.find("rust-analyzer") is None
    fake_tool(real, "echo rust-analyzer 1.90.0")
    assert discovery.find("rust-analyzer").location == str(real)
