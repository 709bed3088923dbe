"""`overview`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

from codegenie.query.answer import Answer, a_few
from codegenie.query.basis import Basis
from codegenie.query.documents import entries_of
from codegenie.query.impact.layout import Layout, load_route
from codegenie.query.snapshot import Snapshot, range_under, with_folders
from codegenie.query.verb import Tool, Verb
from codegenie.syntax.roles import is_among_tests

LandmarkKind = Literal["package", "service", "entry_point", "routes", "hub", "document"]

_LONGEST_DESCRIPTION = 90
_MOST_HUBS = 12
_FEWEST_IMPORTERS = 2
_SIDELINES = {"example", "examples", "sample", "samples", "e2e", "benchmarks", "fixtures", "playground", "templates"}


@dataclass(frozen=True)
class Landmark:
    kind: LandmarkKind
    name: str
    path: str
    detail: str


def _is_sideline(path: str) -> bool:
    return is_among_tests(path) or not _SIDELINES.isdisjoint(path.split("/"))


class _Map:
    """Each kind comes with its most telling landmarks first."""

    def __init__(self, snapshot: Snapshot, folder: str) -> None:
        self._snapshot, self._index, self._folder = snapshot, snapshot.index, folder
        self._layout = snapshot.index.view(Layout)

    def _holds(self, path: str) -> bool:
        return self._folder in with_folders(path)

    def packages(self) -> Iterator[Landmark]:
        files = Counter(map(self._layout.package_of, self._index.column("SELECT path FROM files WHERE imports_read")))
        users = dict(self._index.rows("SELECT producer, COUNT(DISTINCT consumer) FROM dependencies GROUP BY 1"))
        descriptions = self._index.note("package_descriptions")
        for path in sorted(filter(self._holds, self._layout.packages), key=lambda p: (-users.get(p, 0), -files[p], p)):
            package = self._layout.packages[path]
            facts = [package.ecosystem, f"{files[path]} files", *([f"used by {users[path]}"] if path in users else [])]
            detail = "; ".join(filter(None, [descriptions.get(path, "")[:_LONGEST_DESCRIPTION], ", ".join(facts)]))
            yield Landmark("package", package.name, path, detail)

    def services(self) -> Iterator[Landmark]:
        route, seen = self._index.view(load_route), set()
        for workload in sorted(route.workloads, key=lambda workload: (not workload.runs, workload.path.count("/"))):
            images = list(dict.fromkeys(use.image for use in workload.runs))
            if workload.name not in seen and any(map(self._holds, [workload.path, *images])):
                seen.add(workload.name)
                callees = sorted({caller.workload for caller in route.callers if caller.name == workload.name})
                parts = [f"runs {a_few(images, 1)}" if images else "a third party's image"]
                parts += [f"calls {a_few(callees)}"] if callees else []
                yield Landmark("service", workload.name, workload.path, "; ".join(parts))

    def entry_points(self) -> Iterator[Landmark]:
        for path, why in self._index.note("entry_points").items():
            if self._holds(path):
                yield Landmark("entry_point", path.rpartition("/")[2], path, why)

    def hubs(self) -> Iterator[Landmark]:
        rows = self._index.rows(
            "SELECT target, importer FROM imports WHERE target > ? AND target < ?", *range_under(self._folder)
        )
        importers = Counter(target for target, importer in rows if importer not in self._layout.tests)
        # A Go import is an edge to each file of a package, which is one hub.
        units = {
            path.rpartition("/")[0] if path.endswith(".go") else path: count for path, count in importers.most_common()
        }
        for path, count in [pair for pair in units.items() if pair[1] >= _FEWEST_IMPORTERS][:_MOST_HUBS]:
            yield Landmark("hub", path.rpartition("/")[2] or ".", path or ".", f"{count} importers")

    def documents(self) -> Iterator[Landmark]:
        entries = [entry for entry in entries_of(self._snapshot, None) if self._holds(entry.path)]
        entries.sort(key=lambda entry: (entry.path.count("/"), "readme" not in entry.path.lower()))
        return (Landmark("document", entry.title or entry.name, entry.path, entry.kind) for entry in entries)


def overview(snapshot: Snapshot, folder: str | None = None) -> Answer[Landmark]:
    """A first map of the repository or a folder: packages, services, entry points, hubs, docs.

    A page is shared out among the kinds. Examples and tests come last.
    """
    place = next(filter(snapshot.files_under, snapshot.spellings(folder or ".")), None) if folder else "."
    if place is None:
        raise snapshot.unknown_file(folder or ".", "folder")
    found = _Map(snapshot, place)
    kinds = (found.packages(), found.services(), found.entry_points(), found.hubs(), found.documents())
    groups = [list(kind) for kind in kinds]
    in_turn = [
        landmark
        for is_aside in (False, True)
        for turn in zip_longest(
            *([mark for mark in group if _is_sideline(mark.path.removeprefix(place)) == is_aside] for group in groups)
        )
        for landmark in filter(None, turn)
    ]
    basis = Basis(snapshot).uses("dep_graph", "deployment", "repo_docs").changes_to("manifests", "import_graph")
    return basis.answer(in_turn)


VERB = Verb(overview, "[FOLDER]", [Tool("get_overview", core=True)], limit=36)
