"""Whether a file holds tests, and for which framework."""

import re
from collections.abc import Iterator

# The patterns start with a line end, which `re` finds far faster than it does `^`.
_CASE = re.compile(
    r"(?m)^[^\n\"*/@]*+(?:@\w++\s++)*?@(?:\w++\.)*+(?:(?:Parameterized|Repeated|Arch)?Test|TestFactory|TestTemplate)\b"
)
_OTHER_CASE = re.compile(r"@(?:RunWith|Suite|Property|Theory|\w*Test)\b")
_CLASS = re.compile(r"\n((?:[a-z]++ )*?)(?:class|interface) (\w++)\s*+(extends\b|:)?")
_TAG = re.compile(r'\n@Tag\("(integration|e2e|smoke)"')
_FRAMEWORKS = {"io.kotest.core": "kotest", "org.testng": "testng", "junit.": "junit", "kotlin.test": "kotlin-test"}


def markers_of(text: str, name: str) -> Iterator[str]:
    text = "\n" + text
    framework = next((framework for package, framework in _FRAMEWORKS.items() if package in text), None)
    stem = name.partition(".")[0]
    if not (framework or stem.endswith(("Test", "Tests", "IT"))):
        return
    modifiers, parent = next(((m, p) for m, found, p in _CLASS.findall(text) if found == stem), ("", ""))
    if "abstract" in modifiers:
        return
    is_named = stem.endswith(("Test", "Tests", "IT", "Spec"))
    if _CASE.search(text) or "extends TestCase" in text or (is_named and (parent or _OTHER_CASE.search(text))):
        yield from ("cases", *filter(None, [framework]), *_TAG.findall(text))
