"""`codegenie diff`, and the guides' sessions. Gathers are made in process."""

import json
import re
import shlex

import pytest

from codegenie.cli.main import parse_arguments
from codegenie.gather import revision
from codegenie.gather.errors import CommandError
from tests.support.declarations import CHECKOUT
from tests.support.locks import FORMATS, advisory
from tests.support.publishing import publish_gather
from tests.support.repository import commit, git, write_files

BEFORE = FORMATS["npm 3"] | {
    ".codegenie/config.yaml": "advisories: [osv]\n",
    "osv/1.json": advisory(
        "GHSA-demo", "npm", "leaf", "introduced 0", "fixed 1.0.1", database_specific={"severity": "HIGH"}
    ),
    "server.js": "const app = require('express')()\nexport function serve(port) {}\napp.get('/a', serve)\n",
    "server.test.js": "import test from 'node:test'\nimport './server.js'\ntest('a', () => 1)\n",
    "Dockerfile": 'FROM node:22\nCOPY . .\nRUN npm ci --omit=dev\nCMD ["npm", "start"]\n',
    "compose.yaml": "services:\n  app:\n    build: .\n    healthcheck: {test: curl -f localhost}\n",
    "CODEOWNERS": "* @team\n",
    ".github/workflows/ci.yml": "on: pull_request\njobs: {test: {steps: [{run: node --test}]}}\n",
    ".github/workflows/ship.yml": "on: {push: {tags: ['v*']}}\njobs: {ship: {steps: [{run: docker build --push -t example.com/app .}]}}\n",
}
UPGRADED = {
    "package-lock.json": BEFORE["package-lock.json"].replace('leaf": {"version": "1.0.0', 'leaf": {"version": "1.0.1')
}
DISTROLESS = {
    "Dockerfile": "FROM node:22 AS build\nWORKDIR /app\nCOPY . .\nRUN npm ci --omit=dev\n"
    'FROM gcr.io/distroless/nodejs22-debian12:nonroot\nCOPY --from=build /app /app\nCMD ["/app/server.js"]\n',
    "compose.yaml": "services:\n  app:\n    build: .\n    healthcheck: {test: [CMD, /nodejs/bin/node, /app/health.js]}\n",
}


@pytest.fixture
def root(tmp_path, monkeypatch, gather):
    for name in ("CACHE", "HOME"):
        monkeypatch.setenv(f"CODEGENIE_{name}", str(tmp_path / name))
    monkeypatch.setattr(revision, "run_gather", lambda folder, out, _: publish_gather(gather(folder), out))
    commit(tmp_path / "repo", BEFORE)
    monkeypatch.chdir(tmp_path / "repo")
    return tmp_path / "repo"


@pytest.fixture
def codegenie(root, gather, capsys):
    def run(*arguments):
        if arguments == ("gather",):
            publish_gather(gather(root))
            return ""
        options = parse_arguments(list(map(str, arguments)))
        assert options.run(options) == 0
        printed = capsys.readouterr()
        return printed.out + ("" if "--json" in arguments else printed.err)

    return run


def test_every_topic(root, codegenie, gather, tmp_path):
    earlier = publish_gather(gather(root), tmp_path / "earlier")
    for key in ("filter.x.smudge", "core.fsmonitor"):
        git(root, "config", key, f"touch {tmp_path}/ran")
    edits = {
        "server.js": BEFORE["server.js"].replace("(port", "(port, host").replace("/a", "/b"),
        "CODEOWNERS": "* @team\n/Dockerfile @ops\n",
        ".github/workflows/ci.yml": BEFORE[".github/workflows/ci.yml"].replace("test:", "unit:"),
        "compose.yaml": DISTROLESS["compose.yaml"],
    }
    write_files(root, UPGRADED | DISTROLESS | edits)
    codegenie("gather")
    index = (root / ".git/index").read_bytes()
    answer = json.loads(codegenie("diff", "HEAD", "--json"))
    assert [f"{found['topic']} {found['change']} {found['name']}" for found in answer["results"]] == [
        "dependency changed leaf",
        "vulnerability removed GHSA-demo",
        "base_image changed Dockerfile",
        "image_setting changed Dockerfile CMD",
        "workload changed app",
        "route removed GET /a",
        "route added GET /b",
        "symbol changed serve",
        "ci_job removed .github/workflows/ci.yml#test",
        "ci_job added .github/workflows/ci.yml#unit",
        "owner changed Dockerfile",
    ]
    assert answer["confidence"] == {"kind": "trusted"} and json.loads(codegenie("diff", earlier, "--json")) == answer
    assert (root / ".git/index").read_bytes() == index and not (tmp_path / "ran").exists()
    with pytest.raises(CommandError, match="neither a commit"):
        codegenie("diff", "--", "--output=x")


BAZEL_MODULE = {
    "MODULE.bazel": "",
    "money/BUILD.bazel": 'py_library(name = "money", srcs = ["round.py"])',
    "money/round.py": "",
    "pay/BUILD.bazel": 'py_test(name = "pay_test", srcs = ["pay_test.py"], deps = ["//money"])',
    "pay/pay_test.py": "import money.round\ndef test_pay(): pass\n",
}


@pytest.mark.parametrize(
    ("guide", "start", "edit"),
    [
        ("fix-a-vulnerability", {}, UPGRADED),
        ("move-to-distroless", {}, DISTROLESS),
        ("review-a-pull-request", {}, UPGRADED),
        ("a-bazel-monorepo", BAZEL_MODULE, {"money/round.py": "PLACES = 2\n"}),
    ],
)
def test_a_guide_prints_what_it_shows(root, codegenie, guide, start, edit):
    """The reader's edit comes before the last `gather`. A line that is shown may leave out its end, or others."""
    if start:
        commit(root, start)
    blocks = "".join(re.findall(r"(?s)```console\n(.*?)```", (CHECKOUT / f"docs/guides/{guide}.md").read_text()))
    steps = [step.splitlines() for step in re.split(r"(?m)^\$ codegenie ", blocks)[1:]]
    last_gather = max(number for number, step in enumerate(steps) if step[0] == "gather")
    for number, (command, *shown) in enumerate(steps):
        write_files(root, edit if number == last_gather else {})
        printed = codegenie(*shlex.split(command))
        assert [line for line in shown if line not in printed] == [], printed
