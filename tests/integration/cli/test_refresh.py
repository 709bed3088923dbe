"""The MCP server and `query --refresh` keep a context fresh, through the real Bazel."""

import json
import os
import shutil
import signal

import anyio
import psutil

from tests.support.mcp_client import client, talk
from tests.support.repository import commit, git, write_files

IMPORTER = "import './a.js'"


async def importers(connected, **options):
    """Asks again only while a gather is said to be running, as it may be for longer than a question waits."""
    while True:
        result = await connected.call_tool("reverse_lookup", {"module": "a.js"}, **options)
        if "running" not in result.content[0].text:
            answer = result.structured_content
            return [found["file"] for found in answer["results"]], answer["confidence"].get("reason", "trusted")


def gathers(cli):
    return len(list((cli.repo / ".codegenie/context/runs").glob("2*.json")))


def test_a_server_follows_whatever_happens_to_its_repository(cli):
    commit(cli.repo, {"a.js": "", "b.js": IMPORTER})

    async def conversation(connected):
        assert await importers(connected) == (["b.js"], "trusted"), "the first gather"

        write_files(cli.repo, {"c.js": IMPORTER})
        assert await importers(connected) == (["b.js", "c.js"], "trusted"), "an edit, and a question at once"

        before = gathers(cli)
        for number in range(200):
            write_files(cli.repo, {"c.js": f"// {number}"})
            await anyio.sleep(0.005)
        with anyio.fail_after(60):
            while gathers(cli) == before:  # Nothing is asked, so only the watcher can start it.
                await anyio.sleep(0.1)
        assert await importers(connected) == (["b.js"], "trusted") and gathers(cli) - before <= 4

        git(cli.repo, "checkout", "-b", "other")
        commit(cli.repo, {"d.js": IMPORTER})
        assert await importers(connected) == (["b.js", "d.js"], "trusted")
        git(cli.repo, "checkout", "main")
        assert await importers(connected) == (["b.js"], "trusted"), "a switch of branch"

        write_files(cli.repo, {".codegenie/config.yaml": "exclude: 3"})
        files, reason = await importers(connected)
        assert files == ["b.js"] and "config.yaml" in reason, "a gather that fails"
        (cli.repo / ".codegenie/config.yaml").unlink()

        for file in cli.cache.glob("workspaces/*/output/server/server.pid.txt"):
            os.kill(int(file.read_text()), signal.SIGKILL)
        shutil.rmtree(cli.repo / ".codegenie/context")
        assert await importers(connected) == (["b.js"], "trusted"), "a killed Bazel, and a deleted context"

    talk(cli.repo, cli.environment, conversation)
    ours = [process for process in psutil.process_iter(["cmdline"]) if "--again" in (process.info["cmdline"] or [])]
    assert [process for process in ours if str(cli.repo) in process.info["cmdline"]] == []


def test_two_servers_share_one_gather(cli):
    commit(cli.repo, {"a.js": ""})
    cli.run("gather", cli.repo)

    async def conversation(first):
        async with client(cli.repo, cli.environment) as second:
            write_files(cli.repo, {"b.js": IMPORTER})
            assert [await importers(first), await importers(second)] == [(["b.js"], "trusted")] * 2

    talk(cli.repo, cli.environment, conversation)
    assert gathers(cli) == 2


def test_a_refresh_keeps_the_arguments_but_starts_no_scanner_unasked(cli, tmp_path):
    write_files(cli.repo, {"a.js": ""})
    wiki = write_files(tmp_path / "wiki", {"guide.md": "# Guide\n"})
    cli.gather("--docs", wiki, "--profile", "full", "--without-tools")
    write_files(cli.repo, {"b.js": IMPORTER})

    async def conversation(connected):
        assert await importers(connected) == (["b.js"], "trusted")

    talk(tmp_path, cli.environment, conversation, "--context", cli.out)
    envelope = json.loads((cli.out / "raw/envelope.json").read_text())
    probes = envelope["probes"]
    assert (envelope["profile"], probes["external_docs"]["status"]) == ("full", "ran")
    assert probes["ripgrep_curated"]["reason"] == "tool_missing"


def test_a_query_can_refresh(cli):
    write_files(cli.repo, {"a.js": ""})
    cli.gather()
    write_files(cli.repo, {"b.js": IMPORTER})
    answer = json.loads(cli.run("query", "reverse-lookup", "a.js", "--refresh", "--json", "--context", cli.out).stdout)
    assert (answer["total"], answer["confidence"]) == (1, {"kind": "trusted"})

    brought = shutil.copytree(cli.out, cli.out.with_name("brought"), dirs_exist_ok=True)
    write_files(cli.repo, {"c.js": IMPORTER})
    refused = cli.run("query", "summary", "--refresh", "--context", brought)
    assert (refused.returncode, "was not gathered on this machine" in refused.stderr) == (3, True)
