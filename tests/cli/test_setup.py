import json
import tomllib

import pytest

from codegenie.cli.main import parse_arguments
from codegenie.gather.errors import CommandError
from tests.support.repository import write_files

THEIRS = {
    ".claude.json": '{\n  "theme": "dark",\n  "mcpServers": {\n    "other": {\n      "command": "x"\n    }\n  }\n}\n',
    ".codex/config.toml": '# Mine.\nmodel = "m"\n',
    ".gemini/settings.json": "{}\n",
}


@pytest.fixture
def setup(tmp_path, monkeypatch):
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", "")

    def run(*arguments):
        options = parse_arguments(["setup", *arguments])
        return options.run(options)

    return run


def contents(home):
    return {str(file.relative_to(home)): file.read_text() for file in home.rglob("*") if file.is_file()}


def test_it_registers_once_with_the_clients_that_are_there_and_can_undo_that(setup, tmp_path, capsys):
    write_files(tmp_path, THEIRS)
    assert (
        setup("--print") == 0 and contents(tmp_path) == THEIRS and "[mcp_servers.codegenie]" in capsys.readouterr().out
    )

    assert setup() == 0
    added = contents(tmp_path)
    assert added.keys() == THEIRS.keys() and added[".codex/config.toml"].startswith(THEIRS[".codex/config.toml"])
    assert list(json.loads(added[".claude.json"])["mcpServers"]) == ["other", "codegenie"]
    assert tomllib.loads(added[".codex/config.toml"])["mcp_servers"]["codegenie"]["args"][-1] == "mcp"
    assert setup() == 0 and contents(tmp_path) == added

    assert setup("--undo") == 0
    assert {name: text.strip() for name, text in contents(tmp_path).items()} == {
        name: text.strip() for name, text in THEIRS.items()
    }


def test_a_client_may_be_named(setup, tmp_path):
    with pytest.raises(CommandError, match="no MCP client"):
        setup()
    setup("vscode")
    server = json.loads((tmp_path / ".config/Code/User/mcp.json").read_text())["servers"]["codegenie"]
    assert (server["type"], server["args"][-1]) == ("stdio", "${workspaceFolder}")


def test_a_file_that_would_lose_its_comments_is_left_alone(setup, tmp_path, capsys):
    write_files(tmp_path, files := {".cursor/mcp.json": "// Mine.\n{}"})
    assert setup() == 2 and contents(tmp_path) == files and "add this by hand" in capsys.readouterr().err
