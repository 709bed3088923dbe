"""go.mod and go.work, which share their syntax: https://go.dev/ref/mod#go-mod-file-lexical."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from codegenie import sdk
from codegenie.sdk.paths import join

_TOKEN = re.compile(r'//.*|"(?:[^"\\]|\\.)*+"|`[^`]*+`|=>|[()]|(?:(?!//|=>)[^\s()])++')


class Directive(NamedTuple):
    """One line, with its block's verb if it stands in one."""

    verb: str
    arguments: list[str]
    comment: str
    line: int


def _directives(text: str) -> list[Directive]:
    directives = []
    block: tuple[str, int] | None = None
    for line, raw in enumerate(text.split("\n"), start=1):
        tokens = _TOKEN.findall(raw)
        comment = tokens.pop()[2:].strip() if tokens and tokens[-1].startswith("//") else ""
        words = [token[1:-1] if token[0] in '"`' else token for token in tokens]
        if not words or tokens[1:] == ["(", ")"]:
            continue
        if raw.startswith(("<<<<<<<", "=======", ">>>>>>>")):
            raise sdk.InputError("The file has an unresolved merge conflict", line)
        if block and tokens == [")"]:
            block = None
        elif block:
            directives.append(Directive(block[0], words, comment, line))
        elif tokens[1:] == ["("]:
            block = (words[0], line)
        else:
            directives.append(Directive(words[0], words[1:], comment, line))
    if block:
        raise sdk.InputError("A block is never closed", block[1])
    return directives


class Replacement(NamedTuple):
    module: str | None  # None for a folder.
    version: str | None
    folder: str | None


@dataclass
class ModFile:
    settings: dict[str, str] = field(default_factory=dict)  # `module`, `go`, `toolchain` and the like.
    requires: list[Directive] = field(default_factory=list)
    uses: list[str] = field(default_factory=list)  # Folders, from the repository's root.
    # By the module and version that are replaced. An empty version stands for every one.
    replacements: dict[tuple[str, str], Replacement] = field(default_factory=dict)

    @property
    def module(self) -> str:
        return self.settings.get("module", "")


def read(file: sdk.SourceFile) -> ModFile:
    def folder(path: str) -> str | None:
        return join(file.folder, path.replace("\\", "/"))

    found = ModFile()
    for directive in file.parse(_directives):
        match directive.verb, directive.arguments:
            case "require", _:
                found.requires.append(directive)
            case "use", [path, *_]:
                found.uses += filter(None, [folder(path)])
            case "replace", [module, *version, "=>", path]:
                found.replacements[module, "".join(version)] = Replacement(None, None, folder(path))
            case "replace", [module, *version, "=>", other, other_version]:
                found.replacements[module, "".join(version)] = Replacement(other, other_version, None)
            case verb, arguments:
                found.settings.setdefault(verb, arguments[0] if arguments else "")
    return found
