"""What the code that runs in actions may import."""

import ast
import sys

import grimp
import networkx
import pytest

from tests.support.declarations import CHECKOUT

LAYERS = ["sdk", "syntax", "ecosystems", "languages", "delivery", "indexes", "aggregate", "targets"]
ACTION_CODE = ["probes", "schemas", *(f"tools/codegenie/{layer}" for layer in LAYERS)]
NETWORK = {
    "asyncio",
    "ftplib",
    "http",
    "imaplib",
    "poplib",
    "smtplib",
    "socket",
    "socketserver",
    "ssl",
    "urllib",
    "webbrowser",
    "xmlrpc",
}
# An allow-list, so a model SDK or an HTTP client is refused whatever it is called.
LIBRARIES = {
    "asn1crypto",
    "blake3",
    "charset_normalizer",
    "google",
    "markdown_it",
    "nodesemver",
    "tomli",
    "wcmatch",
    "networkx",
    "packaging",
    "pathspec",
    "pydantic",
    "pydantic_core",
    "re2",
    "yaml",
    "zstandard",
    "codegenie",
    "codegenie_schemas",
    "probes",
}
# A program of its own, which talks to a traced image within a network namespace that has only a loopback interface.
SCENARIO_PLAYER = "probes/container/runtime_trace/player.py"


def imports(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def is_forbidden(module):
    top = module.partition(".")[0]
    if module.startswith(("urllib.parse", "tree_sitter")):
        return False
    return top in NETWORK or top not in LIBRARIES | sys.stdlib_module_names


def imports_by_file():
    files = [file for folder in ACTION_CODE for file in (CHECKOUT / folder).rglob("*.py")]
    return [(str(file.relative_to(CHECKOUT)), module) for file in files for module in imports(file.read_text())]


@pytest.mark.parametrize(
    "source", ["import anthropic", "from urllib import request", "def f():\n import socket", "import httpx"]
)
def test_the_check_catches_what_it_is_for(source):
    assert any(map(is_forbidden, imports(source)))


def test_no_action_imports_a_model_sdk_or_a_network_library():
    found = imports_by_file()
    assert len(found) > 500
    forbidden = [(file, module) for file, module in found if is_forbidden(module)]
    assert sorted(forbidden) == [(SCENARIO_PLAYER, "http.client"), (SCENARIO_PLAYER, "socket")]


def test_nothing_imports_the_scenario_player():
    player = SCENARIO_PLAYER.removesuffix(".py").replace("/", ".")
    assert [file for file, module in imports_by_file() if module.startswith(player)] == []


def test_only_the_sdks_port_starts_programs():
    assert len({file for file, module in imports_by_file() if module.startswith("subprocess")}) == 1


def test_no_probe_imports_another():
    for file, module in imports_by_file():
        own = file.replace("/", ".").split(".")[:3]
        assert not module.startswith("probes.") or module.split(".")[:3] == own, file


def test_no_modules_import_one_another_in_a_circle():
    graph = grimp.build_graph("codegenie", "codegenie_schemas", cache_dir=None, exclude_type_checking_imports=True)
    edges = networkx.DiGraph({module: graph.find_modules_directly_imported_by(module) for module in graph.modules})
    assert len(edges) > 500
    assert [circle for circle in networkx.strongly_connected_components(edges) if len(circle) > 1] == []
