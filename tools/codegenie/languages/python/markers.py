"""Whether a file holds tests, and for which framework."""

import re
from collections.abc import Iterator

# The patterns start with a line end, which `re` finds far faster than it does `^`.
_FUNCTION = re.compile(r"\n(?:(?:async )?def test|test\w*+ ?= ?\w++\()")
_METHOD = re.compile(r"\n(?:[ \t]++(?:async )?def test|class Test(?!Case)\w*+\(\w)")
_PLAIN_CLASS = re.compile(r"\nclass Test\w*+(?:\((?:object)?\))?:")
_CASE_CLASS = re.compile(r"\n[ \t]*+class \w++\([^)]{0,300}?(?:TestCase|Tests?(?:Base)?)\b")
_PYTEST = re.compile(r"\n(?:import|from) pytest\b")
_TAG = re.compile(r"\npytestmark ?=[^\n]{0,200}?mark\.(integration|e2e|smoke)\b")


def markers_of(text: str, name: str) -> Iterator[str]:
    text = "\n" + text
    found = []
    if ">>> " in text:
        yield "doctest"
    if "test" in text or "Test" in text:
        patterns = {"functions": _FUNCTION, "methods": _METHOD, "unittest": _CASE_CLASS}
        found = [marker for marker, pattern in patterns.items() if pattern.search(text)]
        if "methods" in found and _PLAIN_CLASS.search(text):
            found.append("functions")  # Like those, a class without a base is a test only to pytest.
        if _PYTEST.search(text):
            yield "pytest"
            yield from _TAG.findall(text)
    if found:
        yield from ("cases", *found)
    elif "test" in name and ("\ndef " in text or "\nclass " in text):
        yield "helper"  # Named like a test, but none of what it defines is one.
