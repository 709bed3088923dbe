"""`--remote-cache URL`. A credential in it reaches Bazel through the environment, and so no log or process list."""

import base64
import json
import socket
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from codegenie.gather.errors import CommandError, Exit

_DEFAULT_PORTS = {"http": 80, "https": 443, "grpc": 80, "grpcs": 443}
_CONNECT_SECONDS = 3
_VARIABLE = "CODEGENIE_CACHE_AUTH_TOKEN"  # Bazel leaves variables with such names out of its own log.
_HELPER = f'#!/bin/sh\ncat >/dev/null\nprintf %s "${_VARIABLE}"\n'


class RemoteCache(NamedTuple):
    url: str  # Without its credential.
    address: tuple[str, int]
    credential: str | None

    @classmethod
    def parse(cls, text: str) -> "RemoteCache":
        try:
            parts = urlsplit(text)
            host, port = parts.hostname, parts.port or _DEFAULT_PORTS[parts.scheme]
            if not host or parts.scheme not in _DEFAULT_PORTS or parts.query or parts.fragment or "@" in parts.path:
                raise ValueError
        except (ValueError, KeyError):
            hint = "write it as SCHEME://[USER:PASSWORD@]HOST[:PORT][/PATH], with http, https, grpc or grpcs, and %-escape the password"
            raise CommandError(Exit.BAD_ARGUMENTS, "--remote-cache is not a URL that Bazel can use", hint) from None
        user, _, location = parts.netloc.rpartition("@")
        credential = f"{unquote(parts.username or '')}:{unquote(parts.password or '')}" if user else None
        return cls(f"{parts.scheme}://{location}{parts.path}", (host, port), credential)

    def problem(self) -> str | None:
        """Why it cannot be reached. Bazel would fail the build, for gRPC, or wait on every action, for HTTP."""
        try:
            socket.create_connection(self.address, _CONNECT_SECONDS).close()
        except (OSError, UnicodeError) as error:
            return getattr(error, "strerror", None) or str(error)
        return None

    def bazel_options(self, private_folder: Path) -> list[str]:
        options = [f"--remote_cache={self.url}"]
        if self.credential is not None:
            helper = private_folder / "credential-helper"
            helper.write_text(_HELPER)
            helper.chmod(0o700)
            # The server would otherwise remember an earlier gather's credential.
            options += [f"--credential_helper={self.address[0]}={helper}", "--credential_helper_cache_duration=0"]
        return options

    def environment(self) -> dict[str, str]:
        basic = base64.b64encode((self.credential or "").encode()).decode()
        return {_VARIABLE: json.dumps({"headers": {"Authorization": [f"Basic {basic}"]}})} if self.credential else {}
