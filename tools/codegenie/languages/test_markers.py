"""The stream `test_markers`: a few words on whether a file holds tests, and for which framework.

It sees every source file, so it parses none. It holds no place and no count, so that few edits change it.
"""

import re
from collections.abc import Callable, Iterator

from codegenie.languages.unit import SourceUnit

# Each of these starts with a line end, which `re` finds far faster than it does `^`.
_JS_CASE = re.compile(
    r"\n[ \t]*+(?:await |void )?(?:describe|it|test|suite|context|specify|Deno\.test)(?:\.\w+)*+ ?[(`](?!\)|\w+\) ?\{)"
)
_PY_FUNCTION = re.compile(r"\n(?:(?:async )?def test|test\w*+ ?= ?\w++\()")
_PY_METHOD = re.compile(r"\n(?:[ \t]++(?:async )?def test|class Test(?!Case)\w*+\(\w)")
_PY_PLAIN_CLASS = re.compile(r"\nclass Test\w*+(?:\((?:object)?\))?:")
_PY_CASE_CLASS = re.compile(r"\n[ \t]*+class \w++\([^)]{0,300}?(?:TestCase|Tests?(?:Base)?)\b")
_PY_PYTEST = re.compile(r"\n(?:import|from) pytest\b")
_PY_TAG = re.compile(r"\npytestmark ?=[^\n]{0,200}?mark\.(integration|e2e|smoke)\b")
_GO_TAG = re.compile(r"\n//(?:go:build| \+build) [^\n]{0,200}?(?<![!\w])(integration|e2e|smoke)\b")
_JVM_CASE = re.compile(
    r"(?m)^[^\n\"*/@]*+(?:@\w++\s++)*?@(?:\w++\.)*+(?:(?:Parameterized|Repeated|Arch)?Test|TestFactory|TestTemplate)\b"
)
_JVM_CLASS = re.compile(r"\n((?:[a-z]++ )*?)(?:class|interface) (\w++)\s*+(extends\b|:)?")
_JVM_TAG = re.compile(r'\n@Tag\("(integration|e2e|smoke)"')
_RUST_CASE = re.compile(r"\n[ \t]*+(?:[^\n\"/#]*+)#\[(?:\w++::)*+(?:test|rstest|test_case|wasm_bindgen_test)\b")

_JS_FRAMEWORKS = {
    "vitest": "vitest",
    "@playwright/test": "playwright",
    "node:test": "node:test",
    "@jest/globals": "jest",
    "bun:test": "bun",
    "mocha": "mocha",
    "ava": "ava",
    "tap": "tap",
    "tape": "tape",
    "uvu": "uvu",
    "qunit": "qunit",
}
_JS_IMPORT = re.compile(rf"""(?:from|require) ?\(?["']({"|".join(_JS_FRAMEWORKS)})["']""")
_JVM_FRAMEWORKS = {"io.kotest.core": "kotest", "org.testng": "testng", "junit.": "junit", "kotlin.test": "kotlin-test"}


def _ecmascript(text: str, _: str) -> Iterator[str]:
    if _JS_CASE.search(text):
        yield "cases"
    if "import.meta.vitest" in text:
        yield "inline"
    if "Deno.test" in text:
        yield "deno"
    if any(
        f"{name}{quote}" in text
        for name in ("test", "globals", "mocha", "ava", "tap", "tape", "uvu", "qunit")
        for quote in "'\""
    ):
        yield from (_JS_FRAMEWORKS[name] for name in _JS_IMPORT.findall(text))


def _python(text: str, name: str) -> Iterator[str]:
    found = []
    if "test" in text or "Test" in text:
        patterns = {"functions": _PY_FUNCTION, "methods": _PY_METHOD, "unittest": _PY_CASE_CLASS}
        found = [marker for marker, pattern in patterns.items() if pattern.search(text)]
        if "methods" in found and _PY_PLAIN_CLASS.search(text):
            found.append("functions")  # Like those, a class without a base is a test only to pytest.
        if _PY_PYTEST.search(text):
            yield "pytest"
            yield from _PY_TAG.findall(text)
    if found:
        yield from ("cases", *found)
    elif "test" in name and ("\ndef " in text or "\nclass " in text):
        yield "helper"  # Named like a test, but none of what it defines is one.


def _go(text: str, name: str) -> Iterator[str]:
    if name.endswith("_test.go"):
        yield from _GO_TAG.findall(text)


def _jvm(text: str, name: str) -> Iterator[str]:
    framework = next((framework for package, framework in _JVM_FRAMEWORKS.items() if package in text), None)
    stem = name.partition(".")[0]
    if not (framework or stem.endswith(("Test", "Tests", "IT"))):
        return
    modifiers, parent = next(((m, p) for m, found, p in _JVM_CLASS.findall(text) if found == stem), ("", ""))
    if "abstract" in modifiers:
        return
    if (
        _JVM_CASE.search(text)
        or "extends TestCase" in text
        or (parent and stem.endswith(("Test", "Tests", "IT", "Spec")))
    ):
        yield from ("cases", *filter(None, [framework]), *_JVM_TAG.findall(text))


def _rust(text: str, _: str) -> Iterator[str]:
    if "test" in text and _RUST_CASE.search(text):
        yield "cases"


_BY_GRAMMAR: dict[str, Callable[[str, str], Iterator[str]]] = {
    **dict.fromkeys(("javascript", "typescript", "tsx"), _ecmascript),
    **dict.fromkeys(("java", "kotlin"), _jvm),
    "python": _python,
    "go": _go,
    "rust": _rust,
}


def extract(unit: SourceUnit) -> list[str] | None:
    find = _BY_GRAMMAR.get(unit.grammar)
    return (sorted(set(find("\n" + unit.text, unit.path.rpartition("/")[2]))) or None) if find else None
