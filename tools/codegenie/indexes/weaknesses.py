"""Names the kind of weakness that a scanner's rule looks for, by its CWE."""

import re
from collections.abc import Iterable

_CWE = re.compile(r"(?i)\bcwe[-/: ]0*(\d{1,5})\b")
# A rule often has several CWEs. The first of these that fits is the narrowest.
_CATEGORIES = {
    "sql-injection": (89, 564),
    "nosql-injection": (943,),
    "ldap-injection": (90,),
    "xpath-injection": (643,),
    "command-injection": (77, 78, 88),
    "prototype-pollution": (1321,),
    "template-injection": (1336,),
    "code-injection": (94, 95),
    "cross-site-scripting": (79, 80),
    "path-traversal": (22, 23, 36, 73),
    "request-forgery": (918,),
    "open-redirect": (601,),
    "xml-external-entities": (611, 776),
    "unsafe-deserialization": (502,),
    "log-injection": (117,),
    "regex-denial-of-service": (1333,),
    "tls-verification": (295,),
    "weak-cryptography": (326, 327, 328),
    "hard-coded-credentials": (259, 321, 798),
    "cleartext-data": (312, 319, 532),
    "unverified-download": (494,),
    "excess-privilege": (250, 732),
}


def cwes_in(texts: Iterable[str]) -> list[str]:
    """Takes semgrep's `CWE-89: Improper...` and CodeQL's `external/cwe/cwe-089` alike."""
    return [f"CWE-{number}" for number in sorted({int(found) for text in texts for found in _CWE.findall(text)})]


def category_of(cwes: list[str]) -> str | None:
    return next((name for name, numbers in _CATEGORIES.items() if any(f"CWE-{n}" in cwes for n in numbers)), None)
