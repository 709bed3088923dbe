"""Asks a type checker for the references to each place. Both give {files, references: [[[file, line, col]]]}."""

import itertools
import json
import subprocess
from pathlib import Path
from urllib.parse import unquote, urlparse


def typescript(folder, packages, places):
    command = ["node", "--max-old-space-size=8192", Path(__file__).with_name("typescript.cjs"), folder, packages]
    return json.loads(
        subprocess.run(command, input=json.dumps(places), stdout=subprocess.PIPE, text=True, check=True).stdout
    )


class _LanguageServer:
    def __init__(self, process):
        self._process, self._numbers = process, itertools.count(1)

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._process.stdin.flush()

    def receive(self):
        length = int(self._process.stdout.readline().partition(b":")[2])
        self._process.stdout.readline()
        message = json.loads(self._process.stdout.read(length))
        if "method" in message and "id" in message:
            self.send(id=message["id"], result=None)
        return message

    def ask(self, method, params):
        self.send(id=(number := next(self._numbers)), method=method, params=params)
        while "method" in (message := self.receive()) or message["id"] != number:
            pass
        return message["result"]


def pyright(folder, packages, places):
    command = ["node", "--max-old-space-size=8192", packages / "pyright/langserver.index.js", "--stdio"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        server, workspace = _LanguageServer(process), {"uri": folder.as_uri(), "name": folder.name}
        server.ask("initialize", {"rootUri": workspace["uri"], "workspaceFolders": [workspace], "capabilities": {}})
        server.send(method="initialized", params={})
        server.send(method="workspace/didChangeConfiguration", params={"settings": {}})
        while "Found" not in server.receive().get("params", {}).get("message", ""):  # It has listed the files.
            pass
        references = []
        for place in places:
            document, position = (
                {"uri": (folder / place["file"]).as_uri()},
                {"line": place["line"] - 1, "character": place["col"] - 1},
            )
            params = {"textDocument": document, "position": position, "context": {"includeDeclaration": False}}
            starts = (
                (unquote(urlparse(found["uri"]).path), found["range"]["start"])
                for found in server.ask("textDocument/references", params) or ()
            )
            references.append(
                [(path.removeprefix(f"{folder}/"), start["line"] + 1, start["character"] + 1) for path, start in starts]
            )
        process.kill()
    return {"files": [str(path.relative_to(folder)) for path in folder.rglob("*.py")], "references": references}
