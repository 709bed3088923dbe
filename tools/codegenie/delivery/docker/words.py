"""Unquotes the words of an instruction and fills in its variables, as the builder does."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase

from codegenie import sdk
from codegenie.sdk.redaction import redact_variable

_VARIABLE = re.compile(r"\$(?:([A-Za-z_]\w*)|\{(\w+)(:?[-+?]|##?|%%?|//?)?((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*+)\})")
_LONGEST_VALUE = 100_000  # Each ENV A=$A$A doubles a value.
_LONGEST_TRIMMED = 1000


def _trimmed(value: str, operator: str, pattern: str) -> str:
    lengths = range(len(value), -1, -1) if len(operator) == 2 else range(len(value) + 1)
    if operator[0] == "#":
        return next((value[n:] for n in lengths if fnmatchcase(value[:n], pattern)), value)
    return next((value[: len(value) - n] for n in lengths if fnmatchcase(value[len(value) - n :], pattern)), value)


class Words:
    def __init__(self, escape: str, variables: Mapping[str, str | None]) -> None:
        self._escape, self._variables = escape, variables
        escaped = re.escape(escape)
        self._word = re.compile(rf"""(?:{escaped}.|"(?:[^"{escaped}]|{escaped}.)*+"|'[^']*+'|\$\{{[^{{}}]*+\}}|\S)++""")

    def split(self, text: str) -> list[str]:
        """The words as written."""
        return self._word.findall(text)

    def expand_all(self, text: str) -> list[str]:
        return [self.expand(word) for word in self.split(text)]

    def _value(self, reference: re.Match[str]) -> str:
        """A variable that has no known value stays as written: the base image or the build may give it one."""
        value, operator, operand = self._variables.get(reference[1] or reference[2]), reference[3] or "", reference[4]
        is_set = bool(value) if operator.startswith(":") else value is not None
        if operator.endswith("-"):
            return value or "" if is_set else redact_variable(reference[2], self.expand(operand))
        if operator.endswith("+"):
            return self.expand(operand) if is_set else ""
        if value is None or (operator and len(value) > _LONGEST_TRIMMED):
            return reference[0]
        if operator.startswith(("#", "%")):
            return _trimmed(value, operator, self.expand(operand))
        if operator.startswith("/"):
            old, _, new = self.expand(operand).partition("/")
            return value.replace(old, new, -1 if operator == "//" else 1) if "*" not in old else reference[0]
        return value

    def expand(self, text: str) -> str:
        pieces, quote, position, length = [], "", 0, 0
        while position < len(text):
            character, following = text[position], text[position + 1 : position + 2]
            step = 1
            if character == quote or (not quote and character in "\"'"):
                quote = "" if quote else character
            elif quote != "'" and character == self._escape and (not quote or following in ('"', "$", self._escape)):
                pieces.append(following)
                step = 2
            elif quote != "'" and (reference := _VARIABLE.match(text, position)):
                pieces.append(self._value(reference))
                step = len(reference[0])
                if (length := length + len(pieces[-1])) > _LONGEST_VALUE:
                    raise sdk.InputError(
                        f"Variables expand to more than {_LONGEST_VALUE:,} characters", code="limit_exceeded"
                    )
            else:
                pieces.append(character)
            position += step
        return "".join(pieces)
