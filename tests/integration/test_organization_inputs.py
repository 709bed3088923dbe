"""The organization's files reach the probes through Bazel, from folders and from a pinned URL."""

import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from codegenie.sdk.documents import load_body
from codegenie_schemas.documents import Body
from tests.support.repository import write_files

GUIDE = "# Guide\n\n## Rollback\n\nFETCHED-SENTENCE\n"


@pytest.fixture
def guide_url(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=write_files(tmp_path / "site", {"guide.md": GUIDE}))
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/guide.md"
        server.shutdown()


def _loaded(context, document):
    starts = context.record["outside_folders"]["docs"]
    (file,) = (file for start in starts if (file := Path(start, document["path"].removeprefix("@docs/"))).exists())
    return load_body(Body(**document["body"]), file.read_bytes())


def test_policy_and_documents_from_outside(cli, tmp_path, guide_url):
    write_files(
        cli.repo, {"Dockerfile": "FROM node\nUSER root\n", "AGENTS.md": "---\npolicy_repos: [shop/rules]\n---\n"}
    )
    rules = "rules: [{id: pinned, kind: dockerfile_pattern, pattern: '@sha256:'}]"
    policy = write_files(tmp_path / "rules", {"policy.yaml": "allow_root_user: false", "conventions/a.yaml": rules})
    docs = [f"--docs={write_files(tmp_path / team / 'docs', {'README.md': f'# {team}'})}" for team in ("one", "two")]

    context = cli.gather(
        "--policy", policy, *docs, f"--docs-url={guide_url}#sha256={hashlib.sha256(GUIDE.encode()).hexdigest()}"
    )
    organization = context.yaml["organizational"]
    assert [(check["rule"], check["line"]) for check in organization["policy"]["violations"]] == [
        ("allow_root_user", 2)
    ]
    assert (organization["policy"]["not_supplied"], organization["conventions"]["violated"]) == ([], ["pinned"])
    assert [_loaded(context, document) for document in context.raw("external_docs")["documents"]] == [
        GUIDE,
        "# one",
        "# two",
    ]
    assert not context.holds("FETCHED-SENTENCE") and not context.holds(str(tmp_path))

    changed = cli.start("gather", cli.repo, "--out", cli.out, f"--docs-url={guide_url}#sha256={'0' * 64}")
    assert "Checksum" in changed.communicate()[1]
    assert changed.returncode == 3


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--docs-url=https://example.com/a.md", "#sha256="),
        (f"--docs-url=file:///a.md#sha256={'0' * 64}", "http or https"),
        ("--docs=no-such-folder", "not a folder"),
        ("--policy=repo", "no policy.yaml"),
    ],
)
def test_a_wrong_option_is_refused_before_anything_is_read(cli, option, cause):
    done = cli.run("gather", cli.repo, "--out", cli.out, option)
    assert (done.returncode, cause in done.stderr) == (2, True)
