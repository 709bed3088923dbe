"""Reads a step's script far enough to tell which programs it runs, and where."""

import re
from collections.abc import Iterator, Mapping

from codegenie import sdk
from codegenie.syntax.shell_commands import split_commands

_EXPRESSION = r"\$\{\{.*?\}\}|\$\{[^}]*+\}|\$\([^)]*+\)|\{\{.*?\}\}|<<\s*+[\w.]++\s*+>>"
_WORD = re.compile(rf"""\|\|?|(?:{_EXPRESSION}|"(?:\$\{{\{{.*?\}}\}}|[^"\\]|\\.)*+"|'[^']*+'|\\.|[^\s|])+""")
_QUOTED = re.compile(rf"""({_EXPRESSION})|"((?:\$\{{\{{.*?\}}\}}|[^"\\]|\\.)*+)"|'([^']*+)'""")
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


def words_of(command: str) -> list[str]:
    return [_QUOTED.sub(lambda found: found[1] or found[2] or found[3] or "", word) for word in _WORD.findall(command)]


def invocations(line: str) -> Iterator[list[str]]:
    """The words of each program that a line runs, through `&&`, `;`, pipes and subshells."""
    for command in split_commands(line[:_LONGEST_ANALYZED_LINE]):
        if command.startswith("(") and command.endswith(")"):
            yield ["pushd", "."]
            yield from invocations(command.strip("()"))
            yield ["popd"]
            continue
        words: list[str] = []
        for word in [*words_of(command), "|"]:
            if word not in ("|", "||"):
                words.append(word)
            elif words:
                yield words
                words = []


def expand(text: str, variables: Mapping[str, str]) -> str:
    """Applies the variables, in any provider's spelling. Unknown ones and secrets stay as written."""

    def value(found: re.Match[str]) -> str:
        name = found[1] or found[2] or found[4] or found[5] or found[6] or found[7]
        known = variables.get(name.removeprefix("env."), found[3])
        return found[0] if known is None or sdk.is_secret_name(name) else known

    for _ in range(4 if len(text) <= _LONGEST_EXPANSION else 0):  # A value may name another variable.
        expanded = _VARIABLE.sub(value, text)
        if expanded == text or len(expanded) > _LONGEST_EXPANSION:
            break
        text = expanded
    return text


def locate(folder: str | None, written: str) -> str | None:
    """The repository path that a command means, or None if that cannot be known."""
    if checkout := _CHECKOUT.match(written):
        folder, written = sdk.ROOT, "." + written[checkout.end() :]
    elif current := _CURRENT_FOLDER.match(written):
        written = "." + written[current.end() :]
    return None if folder is None or _UNKNOWN.search(written) else sdk.join(folder, written)
