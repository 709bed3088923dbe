"""The folders that a build tells the compiler to search: from CMake, BUILD files and compile_commands.json."""

import re
from collections import defaultdict
from collections.abc import Iterator

from codegenie import sdk
from codegenie.sdk.limits import LOCKFILE_BYTES
from codegenie.sdk.paths import ROOT, ancestors, join

_CMAKE_COMMAND = re.compile(r"(?im)^[ \t]*(?:target_)?include_directories\s*\(([^)]*)\)")
_CMAKE_FOLDER = re.compile(r"""(?:\$\{(\w+)\}/?)?([\w./+-]*)""")
_CMAKE_KEYWORDS = ("PUBLIC", "PRIVATE", "INTERFACE", "SYSTEM", "BEFORE", "AFTER")
_BAZEL_ATTRIBUTE = re.compile(r"""\b(?:includes\s*=\s*\[([^\]]*)\]|strip_include_prefix\s*=\s*(["'][^"']*["']))""")
_FLAG = re.compile(r"""(?:^|[\s"'])-(?:I|isystem|iquote)\s*([^\s"']+)""")


def _of_cmake(file: sdk.SourceFile) -> Iterator[str | None]:
    for command in _CMAKE_COMMAND.finditer(re.sub(r"#.*", "", file.text())):
        words = re.sub(r'\$<BUILD_INTERFACE:([^>]*)>|"', r" \1 ", command[1]).split()
        for word in words[1:] if "target_" in command[0].lower().partition("(")[0] else words:
            if word not in _CMAKE_KEYWORDS and (found := _CMAKE_FOLDER.fullmatch(word)):
                variable = found[1] or "CMAKE_CURRENT_SOURCE_DIR"
                if variable in ("CMAKE_CURRENT_SOURCE_DIR", "CMAKE_CURRENT_LIST_DIR"):
                    yield join(file.folder, found[2] or ".")
                elif variable.endswith("SOURCE_DIR"):  # Some project's, which is this folder or one above.
                    yield from (join(folder, found[2] or ".") for folder in ancestors(file.path))


def _of_bazel(file: sdk.SourceFile) -> Iterator[str | None]:
    text = re.sub(r"#.*", "", file.text())
    for found in _BAZEL_ATTRIBUTE.finditer(text):
        for folder in re.findall(r"""["']([^"']*)["']""", found[1] or found[2] or ""):
            yield join(ROOT if folder.startswith("/") else file.folder, folder.strip("/") or ".")
    yield from (join(ROOT, folder) for folder in _FLAG.findall(text))


def _of_commands(file: sdk.SourceFile, folders: frozenset[str]) -> Iterator[str | None]:
    """Its paths are those of another machine, so each counts by the longest ending that is a folder here."""
    written = set()
    for entry in file.json(LOCKFILE_BYTES).elements():
        for folder in _FLAG.findall(entry["command"].text or " ".join(entry["arguments"].texts())):
            written.add(folder if folder.startswith("/") else f"{entry['directory'].text}/{folder}")
    for path in sorted(written):
        parts = (join("/".join("_" * 8), path.lstrip("/")) or "").split("/")
        yield next((ending for start in range(len(parts)) if (ending := "/".join(parts[start:])) in folders), None)


def include_folders(probe: sdk.Probe) -> dict[str, list[str]]:
    """By the folder whose build names them."""
    folders = frozenset(folder for name in probe.names for folder in ancestors(name))
    named: dict[str, list[str]] = defaultdict(list)
    for file in probe.files:
        with probe.reading(file):
            if file.name == "compile_commands.json":
                named[ROOT] += filter(None, _of_commands(file, folders))
            elif file.name in ("CMakeLists.txt", "BUILD", "BUILD.bazel"):
                found = _of_cmake(file) if file.name == "CMakeLists.txt" else _of_bazel(file)
                named[file.folder] += [folder for folder in found if folder and folder in folders]
    return named
