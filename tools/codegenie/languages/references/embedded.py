"""The files that skimmed code may import."""

from collections import defaultdict
from collections.abc import Iterator

from codegenie.languages.references.literals import modules_named, places_named
from codegenie.languages.references.sources import Sources
from codegenie.sdk.paths import name_of
from codegenie.syntax.languages import family_of

_BY_CLASS_NAME = ("jvm", "php", "ruby")  # These need no import to use a class.
_ENDINGS = {"ruby": ".rb", "php": ".php"}


def _imported(sources: Sources, specifier: str, user: str, family: str | None) -> Iterator[str]:
    if family in ("python", "jvm"):
        yield from modules_named(sources, f"{specifier}:any", user, family)
    if family == "go":  # A module's path ends in its folder.
        yield from (folder for folder in sources.ending_with(name_of(specifier), user) if folder in sources.folders)
    if family in _ENDINGS:
        yield from places_named(sources, specifier + _ENDINGS[family], user)
    for place in places_named(sources, specifier, user, as_script=family in ("ecmascript", None)):
        yield from [place] if place in sources.files or specifier.startswith(".") else []


def find(sources: Sources) -> list[dict[str, object]]:
    skimmed = sources.probe.stream("embedded_code", concerns=lambda _: False)
    classes = defaultdict(list)
    for path in sources.probe.names if any(facts["family"] in _BY_CLASS_NAME for facts in skimmed.values()) else ():
        classes[family_of(path), name_of(path).partition(".")[0].replace("_", "").lower()].append(path)
    found: list[dict[str, object]] = []
    for user, facts in skimmed.items():
        family, names = facts["family"], facts["names"]
        if "problem" in facts:  # Most such files are test data, so this is not among the losses that degrade an answer.
            sources.probe.warn("not_skimmed", facts["problem"], user)
        imports = {place for specifier in facts["specifiers"] for place in _imported(sources, specifier, user, family)}
        if family in _BY_CLASS_NAME:
            imports.update(path for name in names if name[0].isupper() for path in classes[family, name.lower()])
        if imports or names:
            found.append({"path": user, "family": family, "imports": sorted(imports - {user}), "names": names})
    return found
