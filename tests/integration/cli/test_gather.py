import json
import os
import pty
import random
import stat
import subprocess

import pytest
import yaml

from codegenie.cli.main import main
from tests.support.context import Context
from tests.support.repository import Link, commit, fake_secret, git, write_files


def test_the_default_folder_is_private_and_invisible_to_git(cli):
    commit(cli.repo, {"Dockerfile": "FROM a\n"})
    done = cli.run("gather", cli.repo)
    out = cli.repo / ".codegenie/context"
    assert (done.returncode, done.stdout, git(cli.repo, "status", "--porcelain")) == (0, "", "")
    assert f"Wrote {out}" in done.stderr
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in (cli.cache, out, *out.rglob("*"))} == {0}
    assert (
        json.loads(cli.run("gather", cli.repo, "--json").stdout)["probes"]["index_health"]["execution"] == "cache_hit"
    )


def test_the_three_modes(cli):
    write_files(cli.repo, {"Dockerfile": "FROM modes:1\n", "a.ts": "export {}\n"})
    everything = cli.gather("--mode", "force-refresh")
    assert {"dockerfile", "import_graph"} <= everything.ran and everything.record["shards_parsed"] >= 1
    assert cli.gather("--mode", "force-refresh").ran == everything.ran

    write_files(cli.repo, {"Dockerfile": "FROM modes:2\n"})
    for _ in range(2):  # The first miss must not have filled the cache.
        miss = cli.run("gather", cli.repo, "--out", cli.out, "--mode", "cached-only")
        assert (miss.returncode, "the cache lacks" in miss.stderr) == (3, True)
    assert everything.holds("modes:1")
    assert "dockerfile" in cli.gather().ran

    commit(cli.repo, {"Dockerfile": "FROM modes:1\n"})
    hit = cli.gather("--mode", "cached-only")
    assert hit.ran == set() and hit.holds("modes:1")


def test_strict_fails_on_a_stale_index_but_still_writes(cli):
    write_files(cli.repo, {"a.ts": "export {}\n"})
    assert cli.run("gather", cli.repo, "--out", cli.out, "--strict").returncode == 0
    write_files(cli.repo, {".codegenie/conventions/a.yaml": "rules: 3"})
    done = cli.run("gather", cli.repo, "--out", cli.out, "--strict")
    assert (done.returncode, "is stale" in done.stderr) == (1, True)
    assert "indexer_error" in (cli.out / "repo-context.yaml").read_text()


def test_a_planted_secret_is_in_no_output_and_no_cache_entry(cli):
    word, token = fake_secret(length=14, seed=1), fake_secret("ghp_", seed=1)
    files = {
        "Dockerfile": f'FROM a\nENV DB_PASSWORD={word}\nRUN curl -u ci:{word} x\nENTRYPOINT ["./start.sh"]\nCOPY start.sh .\n',
        "start.sh": f"#!/bin/sh\nexport API_TOKEN={word}\nexec app --password {word}\n",
        "package.json": json.dumps(
            {"scripts": {"test": f"TOKEN={word} jest"}, "dependencies": {"a": f"git+https://{token}@example.com/a"}}
        ),
        "broken/package.json": f'{{"token": {token}}}',
        "a.ts": f"import '{token}'\nexport const key = '{token}'\nexport function f(password = '{word}') {{}}\n",
        "compose.yaml": f"services:\n  db:\n    image: a\n    environment:\n      - DB_PASSWORD={word}\n",
        ".github/workflows/ci.yml": f"on: push\njobs:\n  a:\n    steps:\n      - run: docker login -p {word}\n",
    }
    commit(cli.repo, files)
    git(cli.repo, "remote", "add", "origin", f"https://ci:{word}@example.com/acme/shop.git")
    context = cli.gather("--per-target")
    assert "Secrets redacted: 6." in context.printed
    stored = [
        path.read_bytes() for folder in (cli.cache / "disk", cli.out) for path in folder.rglob("*") if path.is_file()
    ]
    assert any(b"<REDACTED:" in content for content in stored)
    assert not any(
        secret.encode() in content for secret in (word, token) for content in [*stored, context.printed.encode()]
    )


def test_each_bazel_package_gets_a_context(cli):
    files = {
        "MODULE.bazel": "",
        "app/BUILD": 'cc_binary(name = "app", srcs = ["main.cc"], deps = ["//lib"])\n',
        "app/main.cc": '#include "lib/sum.h"\n',
        "lib/BUILD": 'cc_library(name = "lib", hdrs = ["sum.h"])\n',
        "lib/sum.h": "int sum();\n",
    }
    write_files(cli.repo, files)
    cli.gather("--per-target")
    joined = yaml.safe_load((cli.out / "monorepo-context.yaml").read_text())
    assert [(edge["from"], edge["to"]) for edge in joined["edges"]] == [("//app", "//lib")]
    app, lib = (Context(cli.out / "targets" / name) for name in ("app", "lib"))
    assert (app.edges(), lib.holds("main.cc")) == ({("app/main.cc", "lib/sum.h")}, False)
    for asked in (["--context", cli.out, "--target", "app"], ["--context", cli.out / "targets/lib"]):
        assert "lib/sum.h" in cli.run("query", "symbols", "sum", *asked).stdout


def test_nothing_that_the_repository_plants_is_run(cli, tmp_path):
    mark = tmp_path / "ran"
    program, python = f"#!/bin/sh\ntouch '{mark}'\n", f"open({str(mark)!r}, 'w')\n"
    scripts = ["tools/bazel", "planted", "git", "gradlew", "mvnw", "python3"]
    files = {
        **dict.fromkeys(scripts, program),
        **dict.fromkeys(["setup.py", "sitecustomize.py", "conftest.py", "yaml.py", "json.py"], python),
        ".bazelrc": f"build --workspace_status_command={cli.repo}/planted\n",
        "MODULE.bazel": "fail('loaded')\n",
        ".gitattributes": "* filter=planted diff=planted\n",
        'a"), fail("injected': "",
        "\x1b]0;title\x07/package.json": "{",
    }
    commit(cli.repo, files)
    hooks = write_files(cli.repo / ".git/hooks", dict.fromkeys(["post-index-change", "reference-transaction"], program))
    for path in [*(cli.repo / name for name in scripts), *hooks.iterdir()]:
        path.chmod(0o755)
    for key in [
        "core.fsmonitor",
        "core.pager",
        "core.sshCommand",
        "filter.planted.clean",
        "diff.planted.textconv",
        "diff.external",
        "gpg.program",
    ]:
        git(cli.repo, "config", key, cli.repo / "planted")
    git(cli.repo, "config", "log.showSignature", "true")
    write_files(cli.repo, {"setup.py": python + "# edited\n"})

    context = cli.gather()
    asked = cli.run("query", "blast-radius", "--since", "HEAD", "--context", cli.out)
    assert (asked.returncode, mark.exists()) == (0, False), asked.stderr
    assert "package.json" in context.printed and "\x1b" not in context.printed + asked.stdout + context.report


@pytest.mark.parametrize(
    ("files", "arguments", "message"),
    [
        ({"src/a.ts": ""}, ["--out", "repo/src"], "holds files that are not a context, such as a.ts"),
        ({"file": ""}, ["--out", "repo/file"], "is not a folder"),
        ({".codegenie": Link("../elsewhere")}, [], "leads elsewhere"),
        ({".codegenie/config.yaml": "exlude: []"}, [], "config.yaml:1: `exlude`"),
        ({}, ["--remote-cache", "ftp://u:hunter-two@host"], "--remote-cache is not a URL"),
    ],
)
def test_bad_arguments_are_refused_by_name(cli, files, arguments, message):
    write_files(cli.repo, files)
    done = cli.run("gather", cli.repo, *arguments)
    assert (done.returncode, message in done.stderr, "hunter-two" in done.stderr) == (2, True, False)


def test_progress_is_shown_on_a_terminal_alone(cli):
    write_files(cli.repo, {"Dockerfile": "FROM progress\n"})
    screen, terminal = pty.openpty()
    command = [*cli.command, "gather", cli.repo, "--out", cli.out]
    subprocess.run(command, env=cli.environment, stderr=terminal, check=True)
    assert b"\r\x1b[K" in os.read(screen, 65536)
    assert "\r" not in cli.gather().printed


QUESTIONS = [
    ("reverse-lookup", "b.ts"),
    ("blast-radius", "d/c.ts"),
    ("symbols", "A"),
    ("refs", "A"),
    ("outline", "a.ts"),
]
CONTENTS = {
    "a.ts": ["import './b'\n", "import './d/c'\n", "export class A {}\n"],
    "b.ts": ["export {}\n", "import('./a')\n", "import { A } from './a'\nnew A()\n"],
    "d/c.ts": ["import '../b'\n", "eval('x')\n"],
    "d/package.json": ['{"name": "d"}', "{"],
    "Dockerfile": ["FROM a\n", "FROM b\nUSER c\n"],
    ".gitignore": ["d/\n", "b.ts\n"],
}


def change_at_random(root, generator):
    """An edit, an addition, a rename or a deletion."""
    name, action = generator.choice(sorted(CONTENTS)), generator.choice(["write", "write", "rename", "delete"])
    if action == "write" or not (root / name).exists():
        write_files(root, {name: generator.choice(CONTENTS[name])})
    elif action == "rename":
        (root / name).replace(root / generator.choice(["a.ts", "b.ts", "d/c.ts", "d/moved.ts"]))
    else:
        (root / name).unlink()


def answers(cli, capsys):
    umask = os.umask(0o077)  # The command would leave this set for the tests that follow.
    codes = [main(["query", *question, "--json", "--context", str(cli.out)]) for question in QUESTIONS]
    os.umask(umask)
    return codes, capsys.readouterr().out


def test_any_series_of_changes_gives_the_context_and_the_answers_of_a_cold_gather(
    cli, gather, capsys, monkeypatch, tmp_path
):
    monkeypatch.setenv("CODEGENIE_CACHE", str(cli.cache))
    generator = random.Random(6)
    commit(cli.repo, {name: texts[-1] for name, texts in CONTENTS.items() if name != ".gitignore"})
    seen = set()
    for step in range(5):
        for _ in range(3):
            change_at_random(cli.repo, generator)
        incremental = cli.gather().files()
        assert gather(cli.repo).files() == incremental, step
        warm = answers(cli, capsys)
        with monkeypatch.context() as elsewhere:
            elsewhere.setenv("CODEGENIE_CACHE", str(tmp_path / f"empty-{step}"))
            assert answers(cli, capsys) == warm, step
        seen.add(warm[1])
    assert len(seen) == 5 and '"A"' in "".join(seen)
    # The same actions without a worker, as a remote executor runs them; and each probe as its own py_binary.
    assert cli.gather("--mode", "force-refresh", "--bazel-flag=--spawn_strategy=sandboxed").files() == incremental
    alone = cli.gather("--bazel-flag=--@rules_codegenie//rules:workers=false")
    assert "import_graph" in alone.ran and alone.files() == incremental


def test_doctor_finds_bazel_or_says_what_is_wrong(cli):
    healthy, broken = cli.run("doctor"), cli.run("doctor", CODEGENIE_BAZEL="/no/such/bazel")
    assert (healthy.returncode, "9.0.0" in healthy.stdout) == (0, True)
    assert (broken.returncode, "CODEGENIE_BAZEL is /no/such/bazel" in broken.stdout) == (3, True)
