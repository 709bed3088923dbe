"""The MCP clients that `codegenie setup` knows, and where each keeps the user's own servers."""

import json
import os
import shutil
import sys
from collections.abc import MutableMapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomlkit

SERVER = "codegenie"


@dataclass(frozen=True)
class Client:
    name: str
    program: str
    folder: Path  # It shows that the client has been run.
    config: Path
    key: str = "mcpServers"
    arguments: tuple[str, ...] = ()
    extra: dict[str, str] = field(default_factory=dict)

    def is_installed(self) -> bool:
        return bool(shutil.which(self.program)) or self.folder.is_dir() or self.config.is_file()

    def entry(self) -> dict[str, Any]:
        """With an absolute path, since a client that a desktop starts does not have the shell's PATH."""
        script = Path(sys.executable).with_name("codegenie")
        command, *before = [str(script)] if script.is_file() else [sys.executable, "-P", "-m", "codegenie"]
        settings = {name: os.environ[name] for name in ("CODEGENIE_CACHE", "CODEGENIE_HOME") if os.environ.get(name)}
        entry = {**self.extra, "command": command, "args": [*before, "mcp", *self.arguments]}
        return entry | ({"env": settings} if settings else {})

    def parse(self, text: str) -> MutableMapping[str, Any]:
        """Raises `ValueError` for what could not be written back whole, such as JSON with comments."""
        settings = tomlkit.parse(text) if self.config.suffix == ".toml" else json.loads(text or "{}")
        if not isinstance(settings, MutableMapping) or not isinstance(settings.get(self.key, {}), MutableMapping):
            raise ValueError(f"`{self.key}` is not a table of servers")
        return settings

    def render(self, settings: MutableMapping[str, Any]) -> str:
        is_toml = self.config.suffix == ".toml"
        return tomlkit.dumps(settings) if is_toml else json.dumps(settings, indent=2, ensure_ascii=False) + "\n"


def known_clients() -> dict[str, Client]:
    home = Path.home()
    claude = Path(os.environ.get("CLAUDE_CONFIG_DIR") or home)
    codex = Path(os.environ.get("CODEX_HOME") or home / ".codex")
    settings = home / "Library/Application Support" if sys.platform == "darwin" else home / ".config"
    code = Path(os.environ.get("XDG_CONFIG_HOME") or settings) / "Code/User"
    workspace, stdio = ("--context", "${workspaceFolder}"), {"type": "stdio"}
    clients = [
        Client("claude", "claude", home / ".claude", claude / ".claude.json", extra=stdio),
        Client("codex", "codex", codex, codex / "config.toml", "mcp_servers"),
        Client("cursor", "cursor", home / ".cursor", home / ".cursor/mcp.json", arguments=workspace),
        Client("vscode", "code", code, code / "mcp.json", "servers", workspace, stdio),
        Client("gemini", "gemini", home / ".gemini", home / ".gemini/settings.json"),
    ]
    return {client.name: client for client in clients}
