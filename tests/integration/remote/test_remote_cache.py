import base64
import socket
import threading
from urllib.parse import urlsplit

import pytest

from tests.support.command_line import CommandLine
from tests.support.repository import commit, git, write_files

SERVICE = {
    "package.json": '{"name": "NAME", "scripts": {"test": "vitest"}}',
    "src/a.ts": "import './b'\nimport 'NAME'\n",
    "src/b.ts": "export {}\n",
    "Dockerfile": "FROM NAME:22\n",
}


@pytest.fixture(scope="module")
def other_machine(tmp_path_factory, session_cli):
    """Another folder, cache, output base, user name and HOME."""
    base = tmp_path_factory.mktemp("other machine")
    machine = CommandLine(
        base, session_cli.environment | {"HOME": str(base), "USER": "other", "STRAY": "1", "TZ": "Asia/Tokyo"}
    )
    machine.share_wheels()
    yield machine
    machine.run("shutdown")


def files_holding(folder, text):
    return [
        path
        for path in folder.rglob("*")
        if path.is_file() and not path.is_symlink() and text.encode() in path.read_bytes()
    ]


@pytest.mark.parametrize("server", ["http_cache", "grpc_cache"])
def test_a_second_clone_runs_no_probe_and_gets_the_same_bytes(cli, other_machine, server, request):
    url = request.getfixturevalue(server)
    commit(cli.repo, {name: text.replace("NAME", server) for name, text in SERVICE.items()})  # New to both machines.
    git(cli.repo, "remote", "add", "origin", "https://example.com/acme/shop.git")
    first = cli.gather("--remote-cache", url, "--mode", "force-refresh")
    assert "warning" not in first.printed.replace('"warnings"', "")

    other_machine.start_afresh()
    git(cli.repo, "clone", ".", other_machine.repo)
    git(other_machine.repo, "remote", "set-url", "origin", "git@example.com:acme/shop.git")
    second = other_machine.gather("--remote-cache", url)
    assert (second.ran, second.record["shards_parsed"]) == (set(), 0)
    assert second.files() == first.files()

    write_files(other_machine.repo, {"src/a.ts": f"import './b'\nimport 'more-{server}'\n"})
    third = other_machine.gather("--remote-cache", url)
    assert (third.ran, third.record["shards_parsed"]) == ({"import_graph"}, 1)

    if password := urlsplit(url).password:
        for text in (password, base64.b64encode(f"ci:{password}".encode()).decode()):
            assert text not in first.printed + second.printed
            assert (
                files_holding(other_machine.cache / "workspaces", text) + files_holding(other_machine.out, text) == []
            )


def test_a_refused_credential_is_a_warning(cli, http_cache):
    write_files(cli.repo, {"Dockerfile": f"FROM refused:{urlsplit(http_cache).port}\n"})
    context = cli.gather("--remote-cache", http_cache.replace("ci:", "ci:wrong"))
    assert "failed or refused a request" in context.printed and "dockerfile" in context.ran
    assert urlsplit(http_cache).password not in context.printed


@pytest.mark.parametrize("scheme", ["http", "grpc"])
def test_an_unreachable_cache_gives_a_warning_and_a_local_run(cli, scheme, free_port):
    write_files(cli.repo, {"Dockerfile": f"FROM {scheme}:{free_port}\n"})
    context = cli.gather("--remote-cache", f"{scheme}://user:hunter-two@127.0.0.1:{free_port}")
    assert f"warning: the remote cache {scheme}://127.0.0.1:{free_port} cannot be reached" in context.printed
    assert "dockerfile" in context.ran and "hunter-two" not in context.printed


def test_a_grpc_cache_that_goes_away_gives_a_local_run(cli):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        threading.Thread(target=lambda: (listener.accept()[0].close(), listener.close()), daemon=True).start()
        write_files(cli.repo, {"Dockerfile": f"FROM gone:{port}\n"})
        context = cli.gather("--remote-cache", f"grpc://127.0.0.1:{port}", "--bazel-flag=--remote_retries=0")
    assert "warning: the remote cache" in context.printed and "dockerfile" in context.ran
