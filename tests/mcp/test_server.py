import json
import sys

import anyio
import jsonschema
from mcp import Client, StdioServerParameters

from tests.support.declarations import CHECKOUT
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
    "get_dockerfile": ({"name": "till"}, {"base_image": "node:20-alpine"}),
    "get_runtime_requirements": ({"name": "till"}, {"system_packages": ["imagemagick"]}),
    "get_blast_radius": ({"files": [ROUND]}, {"kind": "file", "name": "libs/money/src/index.js"}),
    "get_validation_plan": ({"files": ["apps/door/src/main.js"]}, {"purpose": "install", "covers": ["door"]}),
    "get_constraints": (
        {"paths": ["apps/till"], "task": "distroless_migration"},
        {"id": "till-shell", "status": "active"},
    ),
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


def converse(root, monkeypatch, conversation, **options):
    monkeypatch.setenv("CODEGENIE_CACHE", cache := str(root.parent / "cache"))
    environment = {"CODEGENIE_CACHE": cache, "PYTHONPATH": f"{CHECKOUT / 'tools'}:{CHECKOUT / 'schemas'}"}
    server = StdioServerParameters(command=sys.executable, args=["-m", "codegenie", "mcp"], cwd=root, env=environment)

    async def run():
        async with Client(server, read_timeout_seconds=120, **options) as client:
            await conversation(client)

    anyio.run(run)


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
            assert expected.items() <= answer["results"][0].items(), name
            assert answer["confidence"]["kind"] == ("degraded" if name == "get_runtime_requirements" else "trusted"), (
                name
            )

    converse(root, monkeypatch, conversation)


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
        assert "limit" in await error(module="a.js", limit=-1)
        assert [await state() for _ in range(3)] == [(1, "trusted")] * 3
        write_files(root, {"c.js": "import './a.js'"})
        assert await state() == (1, "degraded")
        publish_gather(gather(root, "import_graph"))
        assert await state() == (2, "trusted")

    converse(root, monkeypatch, conversation, mode="legacy")  # The handshake of older clients.
