"""Who imports a file."""

from codegenie.query.answer import Answer, answer, not_negative
from codegenie.query.errors import AmbiguousSubject
from codegenie.query.protocols import Importer
from codegenie.query.reach import Reach, gap_confidence, language_confidence
from codegenie.query.snapshot import Snapshot
from codegenie_schemas.confidence import AdapterConfidence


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


class IndexedImportGraph:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def confidence(self) -> AdapterConfidence:
        return self._snapshot.confidence("import_graph", heed_warnings=False)

    def reverse_lookup(self, module: str, depth: int = 1) -> Answer[Importer]:
        """`module` is a file, a dotted Python name, or a third party's package."""
        snapshot, index = self._snapshot, self._snapshot.index
        users = dict(index.rows("SELECT importer, line FROM outside_imports WHERE package = ?", module))
        file = snapshot.find_file(module) if users else find_module(snapshot, module)
        if file is None:
            if not users:
                raise snapshot.unknown_file(module)
            return self._importers_of_package(module, users, not_negative("depth", depth))
        reach = Reach(index, [file], depth)
        found = [
            Importer(each, step.depth, reach.chain(each), step.line or 1)
            for each, step in reach.steps.items()
            if step.depth
        ]
        found.sort(key=lambda importer: (importer.depth, importer.file))
        return answer(
            found, self.confidence(), gap_confidence(reach.gaps().values()), language_confidence(index, [file])
        )

    def _importers_of_package(self, package: str, lines: dict[str, int], depth: int) -> Answer[Importer]:
        if depth == 1:
            return answer((Importer(file, 1, [package], line) for file, line in lines.items()), self.confidence())
        reach = Reach(self._snapshot.index, lines, max(depth - 1, 0))
        found = [
            Importer(file, step.depth + 1, [*reach.chain(file), package], step.line or lines[file])
            for file, step in reach.steps.items()
        ]
        found.sort(key=lambda importer: (importer.depth, importer.file))
        return answer(found, self.confidence(), gap_confidence(reach.gaps().values()))
