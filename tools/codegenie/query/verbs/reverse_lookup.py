"""`reverse-lookup`."""

from collections.abc import Iterable
from functools import partial

from codegenie.query.answer import Answer
from codegenie.query.basis import Basis
from codegenie.query.errors import AmbiguousSubject
from codegenie.query.graph import Edge, Walk
from codegenie.query.impact.imports import GapFinder, embedded_importers, holds_code_of, importers_of
from codegenie.query.impact.layout import Layout
from codegenie.query.protocols import Importer
from codegenie.query.snapshot import Snapshot
from codegenie.query.verb import Depth, Tool, Verb
from codegenie.syntax.languages import ecosystem_of, family_of, language_of

_SENTENCES = {
    "parse_error": "the syntax of {} was understood only in part, so an import may be missing",
    "file_not_read": "the imports of {} could not be read",
    "language_not_read": "imports are not read in %s, as in {}",
}


def find_module(snapshot: Snapshot, name: str) -> str | None:
    """A file by its path, or a Python module by its dotted name."""
    if file := snapshot.find_file(name):
        return file
    if not all(part.isidentifier() for part in name.split(".")):
        return None
    stem = name.replace(".", "/")
    endings = (f"/{stem}.py", f"/{stem}/__init__.py")
    # Its import root is no package, or else its name would be longer.
    files = snapshot.index.digests
    roots = {file: f"/{file}".removesuffix(end) for end in endings for file in files if f"/{file}".endswith(end)}
    found = sorted(file for file, root in roots.items() if f"{root}/__init__.py"[1:] not in files)
    if len(found) > 1:
        raise AmbiguousSubject("file", name, found)
    return found[0] if found else None


def imports_basis(snapshot: Snapshot, followed: Iterable[str], found: Iterable[str]) -> Basis:
    """What could add to the importers of the `followed` files, beside those that were `found`."""
    layout, files, known = snapshot.index.view(Layout), list(followed), set(found)
    families, ecosystems = set(map(family_of, files)), set(map(ecosystem_of, files))
    is_asset = any(layout.role_of(file) not in ("source", "test", "build") for file in files)

    def is_setting(path: str) -> bool:
        role = layout.role_of(path)
        return role not in ("source", "test", "document") and layout.ecosystem_of(path) in (*ecosystems, None)

    def could_import(path: str) -> bool:
        is_code = layout.role_of(path) in ("source", "test", "build")
        if family_of(path) is None and layout.role_of(path) == "data":
            return False
        return family_of(path) in families or (is_asset and is_code) or is_setting(path)

    basis, gaps = (
        Basis(snapshot).needs("import_graph", where=could_import, losses=is_setting),
        GapFinder(snapshot.index),
    )
    for gap in (gap for file in files for gap in gaps.new_gaps(file)):
        if gap.importer not in known:
            language = language_of(gap.importer)
            sentence = _SENTENCES.get(gap.code, "unresolved imports could add to this: {}")
            basis.gap(gap.code, gap.importer, sentence.replace("%s", language.name if language else ""), gap.line)
    basis.changes_to("file_references", where=partial(holds_code_of, snapshot.index, families))
    users = {user for file in files for user in embedded_importers(snapshot.index, file)}
    by_cgo = "SELECT user FROM file_references WHERE place = ? AND kind = 'embeds' AND user GLOB '*.go'"
    users.update(user for file in files if file.endswith(".h") for user in snapshot.index.column(by_cgo, file))
    for user in sorted(users - known):
        basis.gap("language_not_read", user, "the code in {} is not parsed, and seems to import this")
    return basis


def _importers_of_distribution(snapshot: Snapshot, name: str) -> dict[str, int]:
    """By the name that it is installed under, as `pyjwt` is for the module `jwt`."""
    from codegenie.query.supply.holdings import Holdings
    from codegenie.query.supply.importers import importers_of_package

    ways = snapshot.index.view(Holdings).named(name)
    held = {(way.source.ecosystem, used) for way in ways for used in (way.name, way.alias or way.name)}
    return {file: line for pair in sorted(held) for file, line in importers_of_package(snapshot.index, *pair).items()}


def reverse_lookup(snapshot: Snapshot, module: str, *, depth: Depth = 1) -> Answer[Importer]:
    """The files that import a file, a dotted Python module or a third party's package."""
    index = snapshot.index
    users = dict(index.rows("SELECT importer, line FROM outside_imports WHERE package = ?", module))
    file = snapshot.find_file(module) if users else find_module(snapshot, module)
    if file is None and not users:
        users = _importers_of_distribution(snapshot, module)
    if file is None and not users:
        raise snapshot.unknown_file(module)

    def follow(path: str) -> Iterable[Edge[str]]:
        if file is None and path == module:
            return (Edge(importer, line=line) for importer, line in users.items())
        return (Edge(importer, line=line) for importer, _, line in importers_of(index, path))

    walk = Walk([Edge(file or module)], follow, depth)
    found = [
        Importer(path, step.depth, walk.chain(path), step.line or 1) for path, step in walk.steps.items() if step.depth
    ]
    found.sort(key=lambda importer: (importer.depth, importer.file))
    followed = [path for path in walk.steps if walk.was_followed(path) and (file or path != module)]
    basis = imports_basis(snapshot, followed, (importer.file for importer in found))
    if file is None:
        families = set(map(family_of, users))
        basis.uses("import_graph", where=lambda path: family_of(path) in families)
    return basis.answer(found)


VERB = Verb(reverse_lookup, "FILE", [Tool("reverse_lookup")])
