"""Splits a shell script into its commands, at `&&`, `;` and line ends outside quotes and brackets."""

import re

_TOKEN = re.compile(
    r"""(?P<separator> &&|;+|\n )
    | (?P<space> (?:[ \t]|\\\n)+ )
    | (?P<comment> (?<![^\s;&])\#[^\n]* )
    | (?P<heredoc> (?<!<)<<-?[ \t]*(?P<quote>["']?)(?P<delimiter>[A-Za-z_]\w*)(?P=quote) )
    | (?P<open> \$\{|\( ) | (?P<close> [)}] )
    | "(?:[^"\\]|\\.)*+" | '[^']*+' | `[^`\n]*+` | \\. | [\w./=-]+ | .""",
    re.VERBOSE | re.DOTALL,
)


def _after_heredoc(script: str, position: int, delimiter: str) -> int:
    end = re.compile(rf"^\t*{re.escape(delimiter)}$", re.MULTILINE).search(script, position)
    return end.end() if end else position


def split_commands(script: str) -> list[str]:
    """Spacing is made single, and comments and the bodies of heredocs are left out."""
    commands: list[list[str]] = [[]]
    delimiters: list[str] = []
    depth = position = 0
    while token := _TOKEN.match(script, position):
        position = token.end()
        if token[0] == "\n":
            while delimiters:
                position = _after_heredoc(script, position, delimiters.pop(0))
        last = next((piece for piece in reversed(commands[-1]) if piece != " "), "")
        if token["space"] or (token[0] == "\n" and (depth or last == "|")):
            commands[-1] += [" "] * (commands[-1][-1:] != [" "])
        elif token["separator"] and not depth:
            commands.append([])
        elif not token["comment"]:
            depth = max(0, depth + bool(token["open"]) - bool(token["close"]))
            delimiters += [token["delimiter"]] if token["heredoc"] else []
            commands[-1].append(token[0])
    return [command for pieces in commands if (command := "".join(pieces).strip())]
