"""What Go loads with no import: `go:embed`, `testdata/`, and the C and assembly files of a package."""

from collections import defaultdict

from codegenie.languages.references.sources import Sources
from codegenie.sdk.paths import folder_of, join, matches

_COMPILED_WITH = (".c", ".cc", ".cpp", ".h", ".m", ".s", ".S", ".syso")


def find(sources: Sources) -> None:
    for path, pattern in sources.literals("embed"):
        if wanted := join(folder_of(path), pattern):
            is_glob = any(sign in pattern for sign in "*?[")
            places = [*sources.files, *sources.folders] if is_glob else [wanted]
            sources.refer(path, (place for place in places if place == wanted or matches(wanted, place)), "embeds")
    others = defaultdict(list)
    for path in sources.files:
        if path.endswith(_COMPILED_WITH):
            others[folder_of(path)].append(path)
    for path in sources.files:
        if path.endswith("_test.go") and (data := join(folder_of(path), "testdata")) in sources.folders:
            sources.refer(path, [data or ""], "loads")
        elif path.endswith(".go"):
            sources.refer(path, others.get(folder_of(path), ()), "embeds")
