"""Knows the functions that start programs, and the names under which a file calls them."""

import re
from typing import Literal, NamedTuple

from tree_sitter import Node

from codegenie.languages.unit import SourceUnit
from codegenie.syntax.trees import text_of

# How the command is given: to a shell, as arguments, as one line that is split, or as arguments after another value.
Style = Literal["shell", "arguments", "line", "after_first"]


class Launcher(NamedTuple):
    name: str
    style: Style


def _table(**names_by_style: str) -> dict[str, Style]:
    styles: tuple[Style, ...] = ("shell", "arguments", "line", "after_first")
    return {name: style for style in styles for name in names_by_style.get(style, "").split()}


_ECMASCRIPT = _table(
    shell="child_process.exec child_process.execSync shelljs.exec zx.$",
    arguments="child_process.spawn child_process.spawnSync child_process.execFile child_process.execFileSync "
    "execa execa.sync execa.execaSync cross-spawn cross-spawn.spawn cross-spawn.sync Bun.spawn Bun.spawnSync Deno.Command",
    line="execa.execa execa.$ execa.command execa.commandSync execa.execaCommand execa.execaCommandSync bun.$ Bun.$",
)
_PYTHON = _table(
    shell="os.system os.popen subprocess.getoutput subprocess.getstatusoutput asyncio.create_subprocess_shell",
    arguments="subprocess.run subprocess.call subprocess.check_call subprocess.check_output subprocess.Popen "
    "asyncio.create_subprocess_exec pty.spawn os.posix_spawn os.posix_spawnp "
    + " ".join(f"os.exec{ending}" for ending in ("l", "le", "lp", "lpe", "v", "ve", "vp", "vpe")),
    line="pexpect.spawn pexpect.run",
    after_first=" ".join(f"os.spawn{ending}" for ending in ("l", "le", "lp", "lpe", "v", "ve", "vp", "vpe")),
)
_JVM = _table(arguments="ProcessBuilder ProcessBuilder.command", line="Runtime.exec")
_LAUNCHERS = {
    "python": _PYTHON,
    "go": _table(
        arguments="exec.Command syscall.Exec syscall.ForkExec os.StartProcess", after_first="exec.CommandContext"
    ),
    "java": _JVM,
    "kotlin": _JVM,
    "rust": _table(arguments="process.Command.new"),
}
_ECMASCRIPT_HINTS = (
    "child_process",
    "execa",
    "shelljs",
    "cross-spawn",
    "zx'",
    'zx"',
    "Bun.",
    "Deno.Command",
    "bun'",
    'bun"',
)
_HINTS = {
    "python": ("subprocess", "os.system", "os.popen", "os.exec", "spawn", "pexpect", "from os import", "import os as"),
    "go": ('"os/exec"', "syscall.Exec", "ForkExec", "StartProcess"),
    "java": ("ProcessBuilder", "getRuntime"),
    "kotlin": ("ProcessBuilder", "getRuntime"),
    "rust": ("process::Command", "process::{", "process::*"),
}
_LONGEST_NAME = 200
_LOADED_MODULE = re.compile(r"""\(?(?:await)?(?:require|import)\(["'](?:node:)?([\w-]+)["']\)\)?""")
_PROMISIFIED = re.compile(r"(?:[\w.]+\.|require\([^()]*\)\.)?promisify\((.*)\)")
_RUNTIME = re.compile(r"(?:java\.lang\.)?Runtime\.getRuntime\(\)")
_BUILDER = re.compile(r"(?:java\.lang\.)?ProcessBuilder\(\)")


def may_start_programs(unit: SourceUnit) -> bool:
    hints = _ECMASCRIPT_HINTS if unit.is_ecmascript else _HINTS.get(unit.grammar, ())
    return any(hint in unit.text for hint in hints)


def _field(node: Node, name: str) -> str:
    return text_of(node.child_by_field_name(name))


class Names:
    """What a file's imports and variables stand for. Scopes are not told apart."""

    def __init__(self, unit: SourceUnit, nodes: list[Node]) -> None:
        self._code = unit.code
        self._launchers = _ECMASCRIPT if unit.is_ecmascript else _LAUNCHERS[unit.grammar]
        self._meanings: dict[str, str] = {}
        # What needs no import. Any other name counts only once it is imported.
        self._meanings |= {name: name for name in ("Bun", "Deno", "ProcessBuilder", "Runtime", "process")}
        for node in nodes:
            if node.type == "import_statement" and unit.is_ecmascript:
                self._read_ecmascript_import(node)
            elif node.type in ("import_statement", "import_from_statement"):
                self._read_python_import(node)
            elif node.type == "import_spec":
                package = _field(node, "path").strip('"`')
                if package in ("os/exec", "os", "syscall"):
                    self._meanings[_field(node, "name") or package.removeprefix("os/")] = package.removeprefix("os/")
            elif node.type == "use_declaration":
                if found := re.search(r"\bprocess::(?:\{[^;]*?\b)?(?:Command\b(?:\s+as\s+(\w+))?|\*)", text_of(node)):
                    self._meanings[found[1] or "Command"] = "process.Command"
            elif node.type == "variable_declarator":
                self._read_variable(node.child_by_field_name("name"), node.child_by_field_name("value"))
            elif node.type == "property_declaration" and len(node.named_children) > 1:
                self._read_variable(node.named_children[-2].child(0), node.named_children[-1])

    def _read_ecmascript_import(self, statement: Node) -> None:
        for clause in statement.named_children:
            source = statement.child_by_field_name("source") or clause.child_by_field_name("source")
            module = text_of(source).strip("\"'").removeprefix("node:")
            for part in clause.named_children if clause.type in ("import_clause", "import_require_clause") else []:
                if part.type == "named_imports":
                    for item in part.named_children:
                        self._meanings[_field(item, "alias") or _field(item, "name")] = (
                            f"{module}.{_field(item, 'name')}"
                        )
                elif part.type in ("identifier", "namespace_import"):
                    self._meanings[text_of(part).split()[-1]] = module

    def _read_python_import(self, statement: Node) -> None:
        module = _field(statement, "module_name")
        if any(child.type == "wildcard_import" for child in statement.children):
            self._meanings |= {name.split(".")[1]: name for name in self._launchers if name.startswith(f"{module}.")}
        for item in statement.children_by_field_name("name"):
            name, alias = _field(item, "name") or text_of(item), _field(item, "alias")
            if module or alias:
                self._meanings[alias or name] = f"{module}.{name}" if module else name
            else:
                self._meanings[name.partition(".")[0]] = name.partition(".")[0]

    def _read_variable(self, target: Node | None, value: Node | None) -> None:
        if not target or not value or not (meaning := self._meaning(value.start_byte, value.end_byte)):
            return
        if target.type != "object_pattern":
            self._meanings[text_of(target)] = meaning
        for item in target.named_children if target.type == "object_pattern" else []:
            self._meanings[_field(item, "value") or text_of(item)] = f"{meaning}.{_field(item, 'key') or text_of(item)}"

    def _meaning(self, start: int, end: int) -> str | None:
        if end - start > _LONGEST_NAME:
            return None
        text = re.sub(r"^(?:new|await)\s+|\s+|\?(?=\.)", "", self._code[start:end].decode(errors="replace"))
        text = re.sub(r"^(?:(?:std|tokio)::|java\.lang\.)", "", text).replace("::", ".")
        text = found[1] if (found := _PROMISIFIED.fullmatch(text)) else text
        if loaded := _LOADED_MODULE.match(text):
            return loaded[1] + text[loaded.end() :].removeprefix(".default")
        head, dot, rest = _BUILDER.sub("ProcessBuilder", _RUNTIME.sub("Runtime", text)).partition(".")
        return self._meanings[head] + dot + rest if head in self._meanings else None

    def launcher(self, call: Node, arguments: Node) -> Launcher | None:
        name = self._meaning(call.start_byte, arguments.start_byte)
        if name not in self._launchers or (name.startswith("ProcessBuilder") and not arguments.named_children):
            return None
        return Launcher(name, self._launchers[name])
