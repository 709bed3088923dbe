"""Reads a Makefile far enough to tell which commands a target runs. Both sides of a conditional count."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from codegenie.sdk.redaction import is_secret_name, redact_variable

NAMES = ("GNUmakefile", "makefile", "Makefile")
_ASSIGNMENT = re.compile(r"(export\s+|override\s+)?([\w.-]+)\s*(\?=|\+=|:{0,3}=)\s*(.*)")
_RULE = re.compile(r"((?:\$\([^)]*+\)|[^:=#])++)::?(?!=)([^#;]*)(?:;(.*))?(?:#.*)?")
_INNERMOST = re.compile(r"(?<!\$)\$(?:\(([^()]*+)\)|\{([^{}()]*+)\})")
_UNKNOWN = "\0"
_LONGEST_TEXT = 4000
_MOST_ROUNDS = 8
_MOST_TARGETS = 200


class Rule(NamedTuple):
    targets: str
    prerequisites: str
    recipe: list[tuple[int, str]]


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    pending: list[str] = []
    for number, line in enumerate(text.split("\n"), start=1):
        pending.append(line.lstrip() if pending else line)
        if not line.endswith("\\"):
            yield number - len(pending) + 1, " ".join(part.removesuffix("\\").rstrip() for part in pending)
            pending = []


def _stem(pattern: str, word: str) -> str | None:
    before, percent, after = pattern.partition("%")
    if not percent:
        return "" if pattern == word else None
    fits = len(word) > len(before + after) and word.startswith(before) and word.endswith(after)
    return word[len(before) : len(word) - len(after)] if fits else None


def _substituted(old: str, new: str, words: str) -> str:
    old, new = (old, new) if "%" in old else (f"%{old}", f"%{new}")
    return " ".join(word if (stem := _stem(old, word)) is None else new.replace("%", stem, 1) for word in words.split())


class Makefile:
    def __init__(self, text: str) -> None:
        self.variables: dict[str, str] = {"MAKE": "make", "CURDIR": "$$PWD"}
        self.exported: set[str] = set()
        self._rules: list[Rule] = []
        for number, line in _logical_lines(text):
            if line.startswith("\t"):
                for rule in self._rules[-1:]:
                    rule.recipe.append((number, line.strip()))
            elif found := _ASSIGNMENT.fullmatch(line.strip()[:_LONGEST_TEXT]):
                self._assign(found[2], found[3], found[4].partition(" #")[0].strip())
                self.exported.update([found[2]] if (found[1] or "").startswith("export") else [])
            elif (found := _RULE.fullmatch(line[:_LONGEST_TEXT])) and "=" not in _INNERMOST.sub("", found[2]):
                self._rules.append(Rule(found[1], found[2], [(number, found[3])] if found[3] else []))

    def _assign(self, name: str, operator: str, value: str) -> None:
        if operator == "+=":
            value = f"{self.variables.get(name, '')} {value}".strip()[:_LONGEST_TEXT]
        if operator != "?=" or name not in self.variables:
            self.variables[name] = value

    def expand(self, text: str, given: Mapping[str, str]) -> str:
        """As the shell is handed it. What only Make could tell becomes a variable of the shell that is not set."""
        variables = {**self.variables, **given}

        def value(found: re.Match[str]) -> str:
            reference = found[1] or found[2] or ""
            function, _, operands = reference.partition(" ")
            if function == "addprefix":
                return _substituted("%", operands.partition(",")[0] + "%", operands.partition(",")[2])
            if reference == "shell pwd":
                return "$$PWD"
            name, _, change = reference.partition(":")
            if name not in variables or is_secret_name(name):
                return _UNKNOWN + (name if name.isidentifier() else "COMPUTED") + "\1"
            known = redact_variable(name, variables[name])
            old, _, new = change.partition("=")
            return _substituted(old, new, known) if change else known

        for _ in range(_MOST_ROUNDS):
            text = _INNERMOST.sub(value, text)[:_LONGEST_TEXT]
            text = re.sub(r"(?<!\$)\$([@*<])", lambda found: given.get(found[1], ""), text)
        return text.replace("$$", "$").replace(_UNKNOWN, "${").replace("\1", "}")

    def targets(self) -> list[str]:
        names = (name for rule in self._rules for name in self.expand(rule.targets, {}).split())
        return [
            name for name in dict.fromkeys(names) if not name.startswith(".") and "%" not in name and "$" not in name
        ]

    def recipe(self, target: str, given: Mapping[str, str], made: set[str]) -> Iterator[tuple[int, str]]:
        """The lines that making it runs, those of its prerequisites first. `made` are passed over, and added to."""
        if target in made or len(made) > _MOST_TARGETS:
            return
        made.add(target)
        for rule in self._rules:
            stems = (_stem(pattern, target) for pattern in self.expand(rule.targets, given).split() if pattern != "%")
            if (stem := next((stem for stem in stems if stem is not None), None)) is None:
                continue
            static, colon, written = self.expand(rule.prerequisites, given).rpartition(":")
            stem = _stem(static.strip(), target) or "" if colon else stem
            needed = [name.replace("%", stem) for name in written.split() if name != "|"]
            for name in needed:
                yield from self.recipe(name, given, made)
            automatic = {**given, "@": target, "*": stem, "<": "".join(needed[:1])}
            yield from ((line, self.expand(text, automatic).lstrip("@-+ ")) for line, text in rule.recipe)
