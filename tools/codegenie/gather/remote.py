"""`--remote-cache URL` and `--remote-executor URL`.

A credential in a URL reaches Bazel through the environment, and so no log or process list.
"""

import base64
import json
import socket
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import unquote, urlsplit

from codegenie.gather.errors import CommandError, Exit

Role = Literal["cache", "executor"]

ROLES: tuple[Role, ...] = ("cache", "executor")
_GRPC_PORTS = {"grpc": 80, "grpcs": 443}
_DEFAULT_PORTS = {"cache": {"http": 80, "https": 443, **_GRPC_PORTS}, "executor": _GRPC_PORTS}
_CONNECT_SECONDS = 3


class Remote(NamedTuple):
    role: Role
    url: str  # Without its credential.
    address: tuple[str, int]
    credential: str | None

    @classmethod
    def parse(cls, role: Role, text: str) -> "Remote":
        ports = _DEFAULT_PORTS[role]
        try:
            parts = urlsplit(text)
            host, port = parts.hostname, parts.port or ports[parts.scheme]
            if not host or parts.scheme not in ports or parts.query or parts.fragment or "@" in parts.path:
                raise ValueError
        except (ValueError, KeyError):
            hint = f"write it as SCHEME://[USER:PASSWORD@]HOST[:PORT][/PATH], with {' or '.join(ports)}, and %-escape the password"
            raise CommandError(Exit.BAD_ARGUMENTS, f"--remote-{role} is not a URL that Bazel can use", hint) from None
        user, _, location = parts.netloc.rpartition("@")
        credential = f"{unquote(parts.username or '')}:{unquote(parts.password or '')}" if user else None
        return cls(role, f"{parts.scheme}://{location}{parts.path}", (host, port), credential)

    def __str__(self) -> str:
        return f"the remote {self.role} {self.url}"

    @property
    def _variable(self) -> str:
        return f"CODEGENIE_{self.role.upper()}_AUTH_TOKEN"  # Bazel leaves variables with such names out of its own log.

    def problem(self) -> str | None:
        """Why it cannot be reached. Bazel would fail the build, for gRPC, or wait on every action, for HTTP."""
        try:
            socket.create_connection(self.address, _CONNECT_SECONDS).close()
        except (OSError, UnicodeError) as error:
            return getattr(error, "strerror", None) or str(error)
        return None

    def bazel_options(self, private_folder: Path) -> list[str]:
        options = [f"--remote_{self.role}={self.url}"]
        if self.role == "executor":
            options.append("--repo_env=CODEGENIE_REMOTE_EXECUTION=1")  # Makes the wheels inputs of each action.
        if self.credential is not None:
            helper = private_folder / f"{self.role}-credential-helper"
            helper.write_text(f'#!/bin/sh\ncat >/dev/null\nprintf %s "${self._variable}"\n')
            helper.chmod(0o700)
            # The server would otherwise remember an earlier gather's credential.
            options += [f"--credential_helper={self.address[0]}={helper}", "--credential_helper_cache_duration=0"]
        return options

    def environment(self) -> dict[str, str]:
        basic = base64.b64encode((self.credential or "").encode()).decode()
        return (
            {self._variable: json.dumps({"headers": {"Authorization": [f"Basic {basic}"]}})} if self.credential else {}
        )
