"""Tells from a command's arguments which program it comes down to."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_SHELLS = frozenset(
    {"sh", "ash", "bash", "dash", "ksh", "mksh", "zsh", "csh", "tcsh", "fish", "cmd", "powershell", "pwsh"}
)
_BUILTINS = frozenset(
    [
        ".",
        ":",
        "[",
        "[[",
        "alias",
        "bg",
        "break",
        "builtin",
        "cd",
        "command",
        "continue",
        "declare",
        "disown",
        "echo",
        "eval",
        "exec",
        "exit",
        "export",
        "false",
        "fg",
        "getopts",
        "hash",
        "jobs",
        "kill",
        "let",
        "local",
        "mapfile",
        "popd",
        "printf",
        "pushd",
        "pwd",
        "read",
        "readarray",
        "readonly",
        "return",
        "set",
        "shift",
        "shopt",
        "source",
        "test",
        "times",
        "trap",
        "true",
        "type",
        "typeset",
        "ulimit",
        "umask",
        "unalias",
        "unset",
        "wait",
    ]
)
INITS = frozenset({"tini", "tini-static", "dumb-init", "catatonit", "docker-init"})


class _Wrapper(NamedTuple):
    operands: int = 0  # How many come before the command, such as gosu's user.
    options_with_value: tuple[str, ...] = ()


_WRAPPERS = {
    **dict.fromkeys(INITS, _Wrapper(0, ("-p", "-e", "-r", "--rewrite"))),
    **dict.fromkeys(("gosu", "su-exec", "s6-setuidgid"), _Wrapper(1)),
    **dict.fromkeys(("nohup", "setsid", "time"), _Wrapper()),
    "env": _Wrapper(0, ("-u", "-C", "--unset", "--chdir")),
    "exec": _Wrapper(0, ("-a",)),
    "nice": _Wrapper(0, ("-n",)),
    "sudo": _Wrapper(0, ("-u", "-g")),
    "timeout": _Wrapper(1, ("-s", "-k")),
    "xargs": _Wrapper(0, ("-I", "-n", "-P", "-L", "-d", "-a")),
}
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_RUNS_SCRIPT = re.compile(r"(?i)-[a-z]*c[a-z]*|/[ck]|-command")


def program_name(path: str) -> str:
    return re.split(r"[/\\]", path)[-1].removesuffix(".exe")


def is_shell(path: str) -> bool:
    return program_name(path) in _SHELLS


def is_builtin(name: str) -> bool:
    return name in _BUILTINS


def is_computed(word: str) -> bool:
    return not word or "$" in word or "`" in word


def unwrap(arguments: Sequence[str]) -> list[list[str]]:
    """The command, then each that it hands over to: `tini -- gosu app node` gives three, the last being `node`."""
    chain = [list(arguments)] if arguments else []
    while chain and len(chain) < len(_WRAPPERS) and (wrapper := _WRAPPERS.get(program_name(chain[-1][0]))):
        words, position = chain[-1], 1
        while position < len(words) and (words[position].startswith("-") or _ASSIGNMENT.match(words[position])):
            position += 1 + (words[position] in wrapper.options_with_value)
        if not (rest := words[position + wrapper.operands :]):
            break
        chain.append(rest)
    return chain


class ShellCall(NamedTuple):
    text: str | None  # What follows -c.
    script: str | None


def shell_call(arguments: Sequence[str]) -> ShellCall:
    """What a shell with these arguments runs. Neither is set for one that reads its standard input."""
    is_posix = program_name(arguments[0]) not in ("cmd", "powershell", "pwsh")
    position, has_text = 1, False
    while position < len(arguments) and arguments[position].startswith(("-", "+") if is_posix else ("-", "/")):
        option = arguments[position]
        if _RUNS_SCRIPT.fullmatch(option) and (
            "c" in option if is_posix else option.lower() in ("-c", "/c", "/k", "-command")
        ):
            has_text = True
        position += 1 + bool(is_posix and re.fullmatch(r"[-+][a-z]*[oO]|--rcfile|--init-file", option))
    operand = " ".join(arguments[position : position + 1 if is_posix or not has_text else None]) or None
    return ShellCall(operand, None) if has_text else ShellCall(None, operand)


def interpreter_of(first_line: str) -> list[str]:
    """The programs that a #! line starts: `env` and what it looks up, or just one. None, without such a line."""
    return [command[0] for command in unwrap(first_line[2:].split())] if first_line.startswith("#!") else []
