"""Reads a step's script far enough to tell which programs it runs, and where."""

import re
from collections.abc import Iterator, Mapping

from codegenie.sdk.paths import ROOT, join
from codegenie.sdk.redaction import is_secret_name
from codegenie.syntax.shell_script import Script

# What a provider fills in before a shell sees the script, and no shell could parse.
_EXPRESSION = re.compile(r"\$?\{\{.*?\}\}|\$\{\w+\.[^{}]*+\}|\$\([\w-]+\.[\w.-]++\)|<<\s*+[\w.-]++\s*+>>|\$\$(?=[\w{])")
_MASK = re.compile(r"CODEGENIE(\d+)MASK")
_VARIABLE = re.compile(
    r"\$\{\{\s*+([\w.-]++)\s*+\}\}|\$\$?\{([\w.]++)(?::?-([^{}]*+))?\}|\$\(([\w.-]++)\)|\$\$?(\w++)"
    r"|\{\{\s*+([\w.-]++)\s*+\}\}|<<\s*+([\w.-]++)\s*+>>"
)
ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_CHECKOUT = re.compile(
    r"\$\{\{\s*github\.workspace\s*\}\}|\$\(workspaces\.[\w-]+\.path\)"
    r"|\$\{?(?:env\.)?(?:GITHUB_WORKSPACE|CI_PROJECT_DIR|WORKSPACE|DRONE_WORKSPACE|CIRCLE_WORKING_DIRECTORY)\b\}?"
)
_CURRENT_FOLDER = re.compile(r"\$\{?PWD\b\}?|\$\(pwd\)|`pwd`")
_UNKNOWN = re.compile(r"[$`~]|\{\{|<<|://")
_LONGEST_EXPANSION = 2000
_LONGEST_ANALYZED_LINE = 4000


def script_lines(script: str) -> Iterator[tuple[int, str]]:
    """Each line with its offset, continued lines joined, and without blank lines and comments."""
    pending: list[str] = []
    lines = script.split("\n")
    for offset, raw in enumerate(lines):
        line = raw.strip()
        if line.endswith("\\") and offset + 1 < len(lines):
            pending.append(line[:-1].rstrip())
            continue
        joined = " ".join([*pending, line]).strip()
        if joined and not joined.startswith("#"):
            yield offset - len(pending), joined
        pending = []


def invocations(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """The words of each program that a script's lines run, with the index of its line."""
    expressions: list[str] = []

    def mask(found: re.Match[str]) -> str:
        expressions.append(found[0])
        return f"CODEGENIE{len(expressions) - 1}MASK"

    def unmask(found: re.Match[str]) -> str:
        return expressions[int(found[1])] if int(found[1]) < len(expressions) else found[0]

    masked = [_EXPRESSION.sub(mask, line[:_LONGEST_ANALYZED_LINE]) for line in lines]
    whole = Script("\n".join(masked))
    # It may be PowerShell or a batch file, in which one odd line must not hide the rest.
    scripts = enumerate(map(Script, masked)) if whole.root.has_error else [(0, whole)]
    for first, script in scripts:
        for line, words in script.steps():
            yield min(first + line, len(lines)) - 1, [_MASK.sub(unmask, word) for word in words]


def expand(text: str, variables: Mapping[str, str]) -> str:
    """Applies the variables, in any provider's spelling. Unknown ones and secrets stay as written."""

    def value(found: re.Match[str]) -> str:
        name = found[1] or found[2] or found[4] or found[5] or found[6] or found[7]
        known = variables.get(name.removeprefix("env."), found[3])
        return found[0] if known is None or is_secret_name(name) else known

    for _ in range(4 if len(text) <= _LONGEST_EXPANSION else 0):  # A value may name another variable.
        expanded = _VARIABLE.sub(value, text)
        if expanded == text or len(expanded) > _LONGEST_EXPANSION:
            break
        text = expanded
    return text


def locate(folder: str | None, written: str) -> str | None:
    """The repository path that a command means, or None if that cannot be known."""
    if checkout := _CHECKOUT.match(written):
        folder, written = ROOT, "." + written[checkout.end() :]
    elif current := _CURRENT_FOLDER.match(written):
        written = "." + written[current.end() :]
    return None if folder is None or _UNKNOWN.search(written) else join(folder, written)
