import pytest

from tests.support.repository import Link, commit, write_files

FILES = {
    "package.json": '{"name": "remote", "scripts": {"test": "vitest"}}',
    "src/a.ts": "import './größe'\nexport function far() {}\n",
    "src/größe.ts": "export {}\n",
    "src/same.ts": Link("a.ts"),
    "Dockerfile": 'FROM remote:22\nCMD ["node", "src/a.js"]\n',
}


def test_a_gather_that_may_run_nothing_here_gives_the_same_bytes(cli, executor):
    commit(cli.repo, FILES)
    remote = cli.gather(
        "--remote-executor", executor, "--bazel-flag=--spawn_strategy=remote", "--mode", "force-refresh"
    )
    assert "warning" not in remote.printed.replace('"warnings"', "")
    assert {"dockerfile", "import_graph"} <= remote.ran and ("src/a.ts", "src/größe.ts") in remote.edges()
    expected = remote.files()

    local = cli.gather()
    assert {"dockerfile", "import_graph"} <= local.ran, "the two must share no result"
    assert local.files() == expected


def test_an_unreachable_executor_gives_a_warning_and_a_local_run(cli, free_port):
    write_files(cli.repo, {"Dockerfile": f"FROM unreachable:{free_port}\n"})
    context = cli.gather("--remote-executor", f"grpc://user:hunter-two@127.0.0.1:{free_port}")
    assert f"warning: the remote executor grpc://127.0.0.1:{free_port} cannot be reached" in context.printed
    assert "dockerfile" in context.ran and "hunter-two" not in context.printed
    assert not any("hunter-two" in file.read_text() for file in cli.cache.glob("workspaces/*/arguments-*.json"))


@pytest.mark.parametrize("url", ["http://127.0.0.1:1", "127.0.0.1:1"])
def test_an_executor_speaks_grpc(cli, url):
    done = cli.run("gather", cli.repo, "--remote-executor", url)
    assert (done.returncode, "with grpc or grpcs" in done.stderr) == (2, True)
