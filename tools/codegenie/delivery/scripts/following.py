"""Follows shell commands through `cd`, assignments and loops, and into scripts, Make targets and package scripts."""

import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import islice, pairwise, product
from typing import NamedTuple

from codegenie import sdk
from codegenie.delivery.ci.purposes import unwrapped
from codegenie.delivery.ci.shell import ASSIGNMENT, expand, invocations, locate, script_lines
from codegenie.delivery.scripts import makefile
from codegenie.sdk.json_reader import parse_json
from codegenie.sdk.paths import folder_of, join
from codegenie.sdk.redaction import redact_variable

Lines = tuple[tuple[int | None, str], ...]

_DEEPEST = 6
_MOST_FOLLOWED = 20_000  # Commands, for each job.
_MOST_ROUNDS = 64
_LOOP = re.compile(r"\bfor (\w+) in ([^;\n]+)")
_ARRAY = re.compile(r"\b(\w+)=\(([^()]*+)\)")
_OWN_FOLDER = re.compile(r"""\$\(\s*dirname (?:-- )?"?(?:\$0|\$\{0\}|\$\{?BASH_SOURCE(?:\[0\])?\}?)"?\s*\)""")
_TOP_FOLDER = re.compile(r"\$\(git rev-parse --show-toplevel\)")
_MADE_ABSOLUTE = re.compile(r"""\$\(\s*cd (?:-- )?([^()&;>\s]++)[^();]*?(?:&&|;)\s*pwd(?: -P)?\s*\)""")
_LEADING_VARIABLES = re.compile(r"""(?:^|[;&]\s*)((?:[A-Za-z_]\w*=(?:"[^"]*+"|'[^']*+'|[^\s"';&]*+)\s++)++)""")
_CHANGES_FOLDER = ("-C", "--prefix", "--cwd", "--dir", "--directory")
_BUILT_IN = ("install", "i", "ci", "add", "publish")
_IN_OTHER_PACKAGES = ("--filter", "-F", "-r", "--recursive", "-w", "--workspace", "--workspaces", "-ws")


class Run(NamedTuple):
    """A command, with the variables that are known applied."""

    written: str  # Its line.
    whole: list[str]
    words: list[str]  # Without what only starts the program.
    folder: str | None
    path: str
    line: int | None
    depth: int
    env: Mapping[str, str]  # What the scripts on the way to it export.


class _Place(NamedTuple):
    path: str
    folder: str | None
    env: Mapping[str, str]
    callers: tuple[str, ...] = ()


@cache
def _steps(lines: Lines) -> list[tuple[int | None, str, list[str]]]:
    return [(*lines[index], words) for index, words in invocations([text for _, text in lines])]


def _rounds(lines: Lines, variables: Mapping[str, str]) -> list[dict[str, str]]:
    """A script with loops over plain words is gone through once for each value."""
    text = "\n".join(line for _, line in lines)
    lists = {**variables, **dict(re.findall(r"""\b(\w+)=["']([\w ./-]++)["']""", text)), **dict(_ARRAY.findall(text))}
    loops: dict[str, list[str]] = {}
    for name, written in _LOOP.findall(text):
        values = re.sub(r"[\"']", "", expand(written.replace("[@]", ""), lists)).split()
        if values and not any("$" in value or "`" in value for value in values):
            loops[name] = list(dict.fromkeys([*loops.get(name, ()), *values]))
    return [dict(zip(loops, values, strict=True)) for values in islice(product(*loops.values()), _MOST_ROUNDS)]


def _set_on_its_line(line: str, program: str) -> dict[str, str]:
    for found in _LEADING_VARIABLES.finditer(line):
        if line.startswith(program, found.end()):
            with suppress(ValueError):
                return dict(word.partition("=")[::2] for word in shlex.split(found[1]))
    return {}


def _lines_of(text: str, first: int | None) -> Lines:
    return tuple((first and first + offset, line) for offset, line in script_lines(text))


def _options(words: list[str], folder: str | None) -> tuple[str | None, list[str]]:
    """The folder that a Make or a package manager is to work in, and its other arguments."""
    words = [part for word in words for part in (word.split("=", 1) if word.startswith("--") else [word])]
    rest = []
    for before, word in pairwise(["", *words]):
        if before in _CHANGES_FOLDER:
            folder = locate(folder, word)
        elif word not in _CHANGES_FOLDER:
            rest.append(word)
    return folder, rest


class Follower:
    """`text_of` reads a file of the repository, or gives None."""

    def __init__(self, text_of: Callable[[str], str | None]) -> None:
        self._text_of, self._left = text_of, _MOST_FOLLOWED

    def runs(self, lines: Lines, variables: Mapping[str, str], folder: str | None, path: str) -> Iterator[Run]:
        return self._runs(lines, variables, _Place(path, folder, {}))

    def _runs(self, lines: Lines, variables: Mapping[str, str], place: _Place) -> Iterator[Run]:
        for values in _rounds(lines, variables):
            yield from self._round(lines, {**variables, **values}, place)

    def _round(self, lines: Lines, variables: dict[str, str], place: _Place) -> Iterator[Run]:
        folders, env = [place.folder], dict(place.env)
        for line, text, written in _steps(lines):
            self._left -= bool(place.callers)
            if place.callers and self._left < 0:
                return
            whole = [expand(word, variables) for word in written]
            words = unwrapped(whole)
            match words:
                case [] | ["export", *_]:
                    for found in filter(None, map(ASSIGNMENT.match, whole)):
                        variables[found[1]] = redact_variable(found[1], found[2])
                        env |= {found[1]: variables[found[1]]} if re.search(r"\bexport\b", text) else {}
                case ["cd", target, *_]:
                    folders[-1] = None if target == "-" else locate(folders[-1], target)
                case ["pushd", target, *_]:
                    folders.append(locate(folders[-1], target))
                case ["popd", *_]:
                    del folders[max(len(folders) - 1, 1) :]
                case _:
                    own = env | {
                        name: expand(value, variables) for name, value in _set_on_its_line(text, written[0]).items()
                    }
                    run = Run(text, whole, words, folders[-1], place.path, line, len(place.callers), own)
                    yield run
                    if run.depth < _DEEPEST:
                        yield from self._called_by(run, variables | own, place.callers)

    def _called_by(self, run: Run, variables: dict[str, str], callers: tuple[str, ...]) -> Iterator[Run]:
        match run.words:
            case ["make" | "gmake", *arguments]:
                return self._make(run, arguments, variables, callers)
            case ["npm" | "pnpm" | "yarn" | "bun", *arguments]:
                return self._package_script(run, arguments, variables, callers)
            case ["source" | ".", script, *arguments]:
                return self._script(run, script, arguments, variables, callers)
        return self._script(run, run.whole[len(run.whole) - len(run.words)], run.words[1:], variables, callers)

    def _script(
        self, run: Run, written: str, arguments: list[str], variables: dict[str, str], callers: tuple[str, ...]
    ) -> Iterator[Run]:
        path = locate(run.folder, written) if "/" in written or "." in written else None
        if path and path not in callers and (lines := self.script_at(path)):
            numbered = {str(number): argument for number, argument in enumerate(arguments, start=1)}
            inherited = {name: value for name, value in variables.items() if not name.isdigit()}
            yield from self._runs(lines, inherited | numbered, _Place(path, run.folder, run.env, (*callers, path)))

    def script_at(self, path: str) -> Lines:
        """Nothing unless it is a shell's. The usual ways in which it finds its own folder are worked out."""
        text = self._text_of(path) or ""
        if not (path.endswith((".sh", ".bash")) or re.match(r"#!.*\b(?:ba|z|da)?sh\b", text[:100])):
            return ()
        text = _OWN_FOLDER.sub(lambda _: f"$GITHUB_WORKSPACE/{folder_of(path)}", text)
        text = _TOP_FOLDER.sub("$GITHUB_WORKSPACE", text)
        return _lines_of(_MADE_ABSOLUTE.sub(lambda found: found[1].replace('"', ""), text), 1)

    def _make(
        self, run: Run, arguments: list[str], variables: dict[str, str], callers: tuple[str, ...]
    ) -> Iterator[Run]:
        folder, rest = _options(arguments, run.folder)
        named = [word for flag, word in pairwise(rest) if flag in ("-f", "--file")]
        paths = (locate(folder, name) for name in named or makefile.NAMES)
        if not (path := next((path for path in paths if path and self._text_of(path)), None)):
            return
        file = parsed_makefile(self._text_of(path) or "")
        given = dict(word.partition("=")[::2] for word in rest if ASSIGNMENT.match(word))
        targets = [word for word in rest if re.fullmatch(r"(?!\d+$)[\w.][^=]*", word) and word not in named]
        env = {**run.env, **{name: file.expand(f"$({name})", given) for name in sorted(file.exported)}}
        for target in targets or file.targets()[:1]:
            if (name := f"{path}:{target}") not in callers:
                for line, text in file.recipe(target, given, set()):
                    yield from self._runs(_lines_of(text, line), variables, _Place(path, folder, env, (*callers, name)))

    def _package_script(
        self, run: Run, arguments: list[str], variables: dict[str, str], callers: tuple[str, ...]
    ) -> Iterator[Run]:
        folder, rest = _options(arguments, run.folder)
        names = [word for word in rest if not word.startswith("-")]
        is_named = names[:1] in (["run"], ["run-script"])
        path = folder and join(folder, "package.json")
        if not (path and names[is_named:]) or any(word in _IN_OTHER_PACKAGES for word in rest):
            return
        name, scripts = names[is_named], _package_scripts(self._text_of(path) or "")
        is_built_in = name in _BUILT_IN or (run.words[0] == "npm" and name not in ("test", "start"))
        for key in (f"pre{name}", name, f"post{name}") if name in scripts and (is_named or not is_built_in) else ():
            if key in scripts and f"{path}:{key}" not in callers:
                line, text = scripts[key]
                place = _Place(path, folder, run.env, (*callers, f"{path}:{key}"))
                yield from self._runs(_lines_of(text, line), variables, place)


parsed_makefile = cache(makefile.Makefile)


@cache
def _package_scripts(text: str) -> dict[str, tuple[int | None, str]]:
    try:
        return {name: (script.line, script.text or "") for name, script in parse_json(text)["scripts"].items()}
    except sdk.InputError:  # The probe `manifests` tells of that.
        return {}
