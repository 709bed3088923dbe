import json
import subprocess
import sys

import jsonschema
import pytest
from mcp import MCPError

from tests.support.declarations import CHECKOUT
from tests.support.mcp_client import talk
from tests.support.publishing import publish_gather
from tests.support.repository import write_files
from tests.support.shop import indexed_shop

ROUND = "libs/money/src/round.js"
# Each tool, with its arguments and part of its first result.
CALLS = {
    "get_repo_summary": ({}, {"ci": ["github_actions"]}),
    "find_symbols": ({"words": ["round"]}, {"kind": "function", "file": ROUND}),
    "outline_file": ({"file": ROUND}, {"name": "round"}),
    "list_routes": ({}, {"path": "/charge"}),
    "get_overview": ({}, {"kind": "package", "name": "money"}),
    "get_operations": ({"workload": "till"}, {"kind": "runbook"}),
    "get_dockerfile": ({"name": "till"}, {"base_image": "node:20-alpine"}),
    "get_runtime_requirements": ({"name": "till"}, {"system_packages": ["imagemagick"]}),
    "get_blast_radius": ({"files": [ROUND]}, {"kind": "file", "name": "libs/money/src/index.js"}),
    "get_validation_plan": ({"files": ["apps/door/src/main.js"]}, {"purpose": "install", "covers": ["door"]}),
    "get_constraints": (
        {"paths": ["apps/till"], "task": "distroless_migration"},
        {"id": "till-shell", "status": "active"},
    ),
    "get_checks": ({"files": [ROUND], "event": "push"}, {"name": ".github/workflows/ship.yml#till"}),
    "get_artifacts": ({"files": [ROUND]}, {"path": "apps/till/Dockerfile"}),
    "get_companions": ({"files": [ROUND]}, None),
    "get_reviewers": ({"files": [ROUND]}, {"reviewer": "@shop/core"}),
    "get_dependency": ({"name": "lodash"}, {"package": "till"}),
    "get_vulnerabilities": ({}, None),
    "check_image": ({"name": "till", "base": "scratch"}, {"need": "sh", "kind": "run"}),
    "get_policy": ({}, {"not_supplied": []}),
    "get_skill": ({"name": "slim"}, {"body": "Use the exec form.\n"}),
    "get_adr": ({"id": 3}, {"title": "Round half to even"}),
    "get_document": ({"path": "AGENTS.md"}, {"body": "# Working here\n\nAmounts are whole cents.\n"}),
    "search_docs": ({"text": "partial refund"}, {"heading": "Partial"}),
    "get_targets": ({"subject": "tools/lint.sh"}, {"label": "//:lint"}),
    "get_owners": ({"path": ROUND}, {"owner": "@shop/core"}),
    "list_callers": ({"symbol": "round"}, {"caller": "apps/till/src/charge.js:charge"}),
    "traverse_call_graph": ({"symbol": "serve"}, {"callee": "apps/till/src/charge.js:charge"}),
    "find_sinks": ({"category": "CWE-78"}, {"file": "apps/till/src/main.js", "line": 5}),
    "track_taint": ({"place": "serve"}, {"source": "apps/till/src/main.js:3"}),
    "consumers_of": ({"pkg": "lodash"}, {"package": "till"}),
    "producers_of": ({"pkg": "till"}, {"package": "money"}),
    "reverse_lookup": ({"module": ROUND}, {"file": "libs/money/src/index.js"}),
    "refs_to": ({"symbol": "round"}, {"file": "apps/till/src/charge.js", "line": 1, "col": 10}),
    "tests_exercising": ({"symbol": "round"}, {"file": "apps/till/src/charge.test.js"}),
}

# The shop has no trace, no lockfile and no advisories.
NOT_TRUSTED = {
    "get_runtime_requirements": "degraded",
    "get_dependency": "degraded",
    "get_vulnerabilities": "unavailable",
}


def converse(root, monkeypatch, conversation, *flags, **options):
    monkeypatch.setenv("CODEGENIE_CACHE", cache := str(root.parent / "cache"))
    environment = {"CODEGENIE_CACHE": cache, "PYTHONPATH": f"{CHECKOUT / 'tools'}:{CHECKOUT / 'schemas'}"}
    talk(root, environment, conversation, "--no-refresh", *flags, **options)


def test_every_tool_answers_with_what_its_schema_promises(gather, tmp_path, monkeypatch):
    root = indexed_shop(tmp_path / "shop")

    async def conversation(client):
        publish_gather(gather(root))
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert tools.keys() == CALLS.keys()
        for name, (arguments, expected) in CALLS.items():
            result = await client.call_tool(name, arguments)
            assert not result.is_error, (name, result.content)
            answer = result.structured_content
            jsonschema.validate(answer, tools[name].output_schema)
            assert tools[name].annotations.read_only_hint and "results" in tools[name].output_schema["required"]
            assert json.loads(result.content[0].text) == answer
            assert expected.items() <= answer["results"][0].items() if expected else not answer["results"], name
            assert answer["confidence"]["kind"] == NOT_TRUSTED.get(name, "trusted"), name

    converse(root, monkeypatch, conversation, "--output-schemas")


def test_it_outlives_errors_and_follows_the_repository(gather, tmp_path, monkeypatch):
    root = write_files(tmp_path / "repo", {"a.js": "", "b.js": "import './a.js'"})

    async def conversation(client):
        async def error(**arguments):
            result = await client.call_tool("reverse_lookup", arguments)
            assert result.is_error
            return result.content[0].text

        async def state():
            answer = (await client.call_tool("reverse_lookup", {"module": "a.js"})).structured_content
            return answer["total"], answer["confidence"]["kind"]

        assert "codegenie gather" in await error(module="a.js")
        publish_gather(gather(root, "import_graph"))
        assert "did you mean a.js" in await error(module="a.jsx")
        assert "takes module, depth, limit, offset" in await error(path="a.js")
        assert len(await error(module="x" * 1_000_000)) < 1000
        with pytest.raises(MCPError) as unknown:
            await client.call_tool("invented", {})
        assert unknown.value.code == -32602
        assert client.server_capabilities.model_dump(exclude_none=True).keys() <= {"tools", "experimental"}
        assert "limit" in await error(module="a.js", limit=-1)
        assert [await state() for _ in range(3)] == [(1, "trusted")] * 3
        assert not (await client.call_tool("get_blast_radius", {"files": "a.js"})).is_error
        write_files(root, {"c.js": "import './a.js'"})
        assert await state() == (1, "degraded")
        publish_gather(gather(root, "import_graph"))
        assert await state() == (2, "trusted")

    converse(root, monkeypatch, conversation, mode="legacy")  # The handshake of older clients.


@pytest.mark.parametrize(("flags", "most"), [((), 12_000), (("--tools", "core"), 4_000)])
def test_the_list_of_tools_is_small(tmp_path, monkeypatch, flags, most):
    async def conversation(client):
        listed = await client.list_tools()
        assert len(listed.tools) >= 7 and len(listed.model_dump_json(by_alias=True, exclude_none=True)) <= most

    converse(tmp_path, monkeypatch, conversation, *flags)


def test_a_default_answer_is_small_and_its_pages_hold_everything(gather, tmp_path, monkeypatch):
    importers = {f"a/rather/long/folder/module{number}.js": "import '../../../../a.js'" for number in range(70)}
    root = write_files(tmp_path / "repo", importers | {"a.js": "", "CODEOWNERS": "* @all", "README.md": "word " * 2000})
    publish_gather(gather(root))

    async def pages(client, tool, arguments, next_of):
        offset, found = 0, []
        while offset is not None:
            result = await client.call_tool(tool, arguments | {"offset": offset})
            assert len(result.content[0].text) <= 4000
            found.append(result.structured_content["results"])
            offset = next_of(result.structured_content).get("next_offset")
        return found

    async def conversation(client):
        first, *rest = await pages(client, "get_blast_radius", {"files": ["a.js"]}, dict)
        assert first[-1]["name"] == "@all"
        assert sorted(result["name"] for page in (first, *rest) for result in page) == sorted([*importers, "@all"])
        parts = await pages(client, "get_document", {"path": "README.md"}, lambda answer: answer["results"][0])
        assert "".join(page[0]["body"] for page in parts) == "word " * 2000

    converse(root, monkeypatch, conversation)


def test_several_repositories(gather, tmp_path, monkeypatch):
    for name, needs in {"web": "left-pad", "api": "left-pad", "cli": "chalk"}.items():
        manifest = json.dumps({"name": name, "dependencies": {needs: "1"}})
        publish_gather(gather(write_files(tmp_path / name, {"package.json": manifest}), "dep_graph"))

    async def conversation(client):
        everywhere = (await client.call_tool("consumers_of", {"pkg": "left-pad"})).structured_content
        assert [found["repo_id"] for found in everywhere["results"]] == ["web", "api"]
        assert everywhere["confidence"] == {"kind": "trusted"}
        one = (await client.call_tool("get_repo_summary", {"repo_id": "cli"})).structured_content
        assert one["results"][0]["repo_id"] == "cli"
        assert "web, api, cli" in (await client.call_tool("get_repo_summary", {})).content[0].text

    converse(tmp_path / "web", monkeypatch, conversation, *(f"--context=../{name}" for name in ("web", "api", "cli")))


def test_a_line_that_is_not_json_is_reported(tmp_path):
    environment = {"PYTHONPATH": f"{CHECKOUT / 'tools'}:{CHECKOUT / 'schemas'}"}
    command = [sys.executable, "-m", "codegenie", "mcp", "--no-refresh"]
    done = subprocess.run(
        command, input="{oops\n", cwd=tmp_path, env=environment, capture_output=True, text=True, check=True
    )
    assert "-32700" in done.stdout or "JSON" in done.stderr
