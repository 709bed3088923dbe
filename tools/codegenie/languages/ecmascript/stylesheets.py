"""The imports of CSS, Sass and Less, and the files that each may mean."""

import re
from collections.abc import Iterator

from codegenie.languages.scanning import Lines

_STATEMENT = re.compile(
    rb"""(?mx) /\*[^\0]*?(?:\*/|\Z) | (?:^|(?<=[\s;{}]))//.*+
    | @(?:import|use|forward|reference|config|plugin)\b\s*+(?:\([\w,\s]*+\)\s*+)?
        (?P<listed>(?:(?:url\(\s*+)?(?:"[^"\n]*+"|'[^'\n]*+'|[\w./~@-]++)\s*+\)?\s*+,\s*+)*+(?:url\(\s*+)?(?:"[^"\n]*+"|'[^'\n]*+'|[\w./~@:-]++))
    | (?:\bcomposes\s*:|@value\b)[^;{}"']{1,200}?\bfrom\s*+(?P<composed>"[^"\n]*+"|'[^'\n]*+')
    | \burl\(\s*+(?P<asset>"\.[^"\n]*+"|'\.[^'\n]*+'|\.[^\s)]*+)
    | "(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+'"""
)
_ITEM = re.compile(r"""(?:url\(\s*)?(?:"([^"]*)"|'([^']*)'|([\w./~@:?#=-]+))""")
_INTERPOLATION = re.compile(r"[#@]\{.*")
_EXTENSIONS = ("scss", "sass", "css", "less")


def imports_of(code: bytes) -> Iterator[tuple[str, str, int]]:
    lines = Lines(code)
    for found in _STATEMENT.finditer(code):
        for item in _ITEM.finditer(found[found.lastgroup].decode(errors="replace")) if found.lastgroup else ():
            specifier = _INTERPOLATION.sub("*", item[item.lastindex or 0])
            form = "computed" if "*" in specifier else "asset" if found["asset"] else "style"
            yield specifier, form, lines.at(found.start())


def candidates(specifier: str) -> Iterator[str]:
    """As written, with an extension, as a partial, and as a folder's index."""
    folder, slash, name = specifier.rpartition("/")
    for stem in (specifier, f"{folder}{slash}_{name}", f"{specifier}/_index", f"{specifier}/index"):
        yield from (f"{stem}.{extension}" for extension in _EXTENSIONS)
        if "." in name:
            yield stem
