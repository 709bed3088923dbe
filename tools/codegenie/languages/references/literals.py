"""The files that code names in strings: by a path, or by a module's dotted name."""

import posixpath
import re
from collections.abc import Iterator

from codegenie.languages.references.sources import Sources
from codegenie.sdk.paths import ROOT, ancestors, join
from codegenie.syntax.languages import family_of
from codegenie.syntax.roles import is_among_tests, is_build_script, role_by_name

_DOTTED = re.compile(r"([A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*)(:[\w.]+)?")
_DOTTED_IN_TEXT = re.compile(r"(?<![\w./-])[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+|:[A-Za-z_][\w.]*+){1,12}+(?![/-])")
_MODULE_ENDINGS = {"python": (".py", "/__init__.py"), "jvm": (".java", ".kt")}
_LEADING = re.compile(r"^(?:[.~@]*/)+")
_CODE_GLOB = re.compile(r"[.,{](?:[cm]?[jt]sx?|py|rb|php)\b")
_LOADS_PLUGINS = re.compile(r"(?:babel|postcss)[^/]*$")
_SCRIPT_ENDINGS = (".js", ".ts", ".mjs", ".cjs", ".tsx")


def modules_named(sources: Sources, text: str, user: str, family: str) -> list[str]:
    """`a.b.C` may be a module, or something in the module `a.b`. One word alone is too common to go by."""
    if not (found := _DOTTED.fullmatch(text)):
        return []
    parts = found[1].split(".")
    for length in range(len(parts), 0 if found[2] else 1, -1):
        tails = ("/".join(parts[:length]) + ending for ending in _MODULE_ENDINGS.get(family, ()))
        if modules := [path for tail in tails for path in sources.ending_with(tail, user)]:
            return modules
    return []


def modules_named_in(sources: Sources, text: str, user: str, family: str) -> list[str]:
    names = set(_DOTTED_IN_TEXT.findall(text))
    return [path for name in names for path in modules_named(sources, name, user, family)]


def _spellings(text: str, is_in_script: bool) -> Iterator[str]:
    yield text
    if is_in_script:  # It may leave out the extension, or name what is compiled.
        yield from (text.removesuffix(".js") + ending for ending in _SCRIPT_ENDINGS)


def places_named(sources: Sources, text: str, user: str, *, as_script: bool = False) -> list[str]:
    """It is opened from its user's folder, from a working folder above that, or from one that cannot be seen."""
    fixed = posixpath.dirname(text.partition("*")[0]) if "*" in text else text
    tail = _LEADING.sub("", fixed).rstrip("/")
    if not tail.strip("."):
        return []
    for spelling in filter(
        sources.may_exist, _spellings(fixed.strip("/"), as_script or family_of(user) == "ecmascript")
    ):
        for place in (join(folder, spelling) for folder in ancestors(user)):
            if place and (place in sources.files or place in sources.folders):
                return [place]
    found = sources.ending_with(tail, user)
    # A route such as `/users` is no folder of that name.
    return [place for place in found if place in sources.files or "/" in tail or is_among_tests(f"{place}/")]


def find(sources: Sources) -> None:
    tests = {test.path for test in sources.tests}
    for user, text in sources.literals("path"):
        is_for_tests, above = user in tests or is_among_tests(user), {ROOT, *ancestors(user)}
        for place in places_named(sources, text, user) or modules_named(sources, text, user, family_of(user) or ""):
            if place in sources.folders:
                takes_code = is_for_tests or ("*" in text and _CODE_GLOB.search(text) and not is_build_script(user))
                sources.refer(user, [] if place in above else [place], "names" if takes_code else "opens")
            # A bundler's settings name its entry points, but do not change when those do.
            elif not (is_build_script(user) and role_by_name(place) == "source") or _LOADS_PLUGINS.search(user):
                sources.refer(user, [place], "names")
