"""From changed files to the files, tests and packages that they affect."""

import posixpath
import re
from collections.abc import Iterator

from codegenie.query.answer import a_few
from codegenie.query.blast.effects import Effect, Effects, with_folders
from codegenie.query.exercising import covering_tests
from codegenie.query.languages import ecosystem_of, family_of
from codegenie.query.reach import Reach, gap_confidence, language_confidence
from codegenie.query.snapshot import Snapshot
from codegenie_schemas.confidence import AdapterConfidence, Degraded

# What code often opens by name, or is generated from.
_DATA = (".proto", ".graphql", ".sql", ".html", ".tmpl", ".j2", ".properties", ".json", ".yaml", ".yml", ".xml", ".csv")
_ON_THE_CLASS_PATH = re.compile(r"(?:^|/)src/\w+/resources/")


def _stem(path: str) -> str:
    return re.sub(r"(/(index|__init__|mod))?(\.d)?\.\w+$", "", path)


def _could_mean(importer: str, specifier: str, file: str) -> bool:
    if specifier.startswith(("./", "../")):
        meant = posixpath.normpath(posixpath.join(posixpath.dirname(importer), specifier))
        return _stem(file) in (meant, _stem(meant))
    is_dotted = family_of(importer) != "ecmascript"
    names = re.split(r"[./]|::", specifier) if is_dotted else [posixpath.basename(_stem(specifier))]
    return family_of(importer) == family_of(file) and posixpath.basename(_stem(file)) in names[-2:]


class CodeRadius:
    def __init__(self, snapshot: Snapshot, changed: list[str], effects: Effects) -> None:
        self._snapshot, self._index, self._effects = snapshot, snapshot.index, effects
        self._tests = set(self._index.column("SELECT path FROM tests"))
        self._packages = {
            row[0]: row[1:] for row in self._index.rows("SELECT path, name, ecosystem, manifest FROM packages")
        }
        self._package_by_folder: dict[str, str | None] = {}
        self._input_ecosystems = dict(
            self._index.rows("SELECT file, ecosystem FROM package_inputs JOIN packages ON path = package")
        )
        self.doubts: list[AdapterConfidence] = [language_confidence(self._index, changed)]
        self.changes = [self._add_file(file, f"{file} changed", None) for file in changed]
        self.whole_packages: list[Effect] = []
        """The packages that are affected in all of their code. Each has its manifest's path."""

        self._follow_imports()
        self._follow_coverage()
        for effect in effects.of("file", "test"):
            if folder := self.package_of(effect.path):
                effects.add(
                    "package",
                    self._packages[folder][0],
                    folder,
                    f"{effect.path} is in the package {self._packages[folder][0]}",
                    effect,
                )
        self._follow_dependencies()

    def _add_file(self, file: str, reason: str, cause: Effect | None) -> Effect:
        return self._effects.add("test" if file in self._tests else "file", file, file, reason, cause)

    def package_of(self, file: str) -> str | None:
        parent = file.rpartition("/")[0]
        if parent not in self._package_by_folder:
            self._package_by_folder[parent] = next(filter(self._packages.__contains__, with_folders(parent)), None)
        return self._package_by_folder[parent]

    def ecosystem_of(self, file: str) -> str | None:
        """That of a source file's language, or of the package that a manifest or lockfile is for."""
        return self._input_ecosystems.get(file) or ecosystem_of(file)

    def unimported_data(self) -> list[str]:
        """The changed data files that no import, package or suite accounts for. Dot folders hold tools' settings."""
        explained = {
            effect.cause.path for effect in (*self._effects.of("file", "test"), *self.whole_packages) if effect.cause
        }
        data = (change.path for change in self.changes if change.path.endswith(_DATA) and "/." not in f"/{change.path}")
        return [path for path in data if path not in explained and self.package_of(path)]

    def _importers_of_deleted(self) -> Iterator[Effect]:
        """Once a file is gone from the context too, what imported it shows as imports that lead nowhere."""
        unknown = [each for each in self.changes if family_of(each.path) and not self._snapshot.has_file(each.path)]
        gone = [each for each in unknown if not self._snapshot.find_new_file(each.path)]
        if gone:
            paths = a_few([each.path for each in gone])
            self.doubts.append(Degraded(f"the importers of the deleted {paths} are inferred from unresolved imports"))
            rows = self._index.rows(
                "SELECT DISTINCT importer, specifier FROM import_gaps WHERE line AND reason != 'computed'"
            )
            for change in gone:
                for importer in (importer for importer, text in rows if _could_mean(importer, text, change.path)):
                    yield self._add_file(importer, f"{importer} has an import of {change.path}, which is gone", change)

    def _follow_imports(self) -> None:
        reached = {effect.path: effect for effect in (*self.changes, *self._importers_of_deleted())}
        reach = Reach(self._index, reached, implicit=True)
        for file, step in reach.steps.items():
            if step.source:
                reached[file] = self._add_file(file, f"{file} {step.verb} {step.source}", reached[step.source])
        self.doubts.append(gap_confidence(reach.gaps().values()))

    def _follow_coverage(self) -> None:
        for change in self.changes:
            for test in covering_tests(self._snapshot, change.path):
                self._effects.add("test", test, test, f"coverage shows that {test} runs {change.path}", change)

    def _wholly_affected(self) -> Iterator[tuple[str, str, Effect]]:
        for change in self.changes:
            for folder in self._index.column("SELECT package FROM package_inputs WHERE file = ?", change.path):
                yield folder, f"{change.path} sets how {self._packages[folder][0]} is built", change
            own = self.package_of(change.path)
            unread = self._index.rows("SELECT 1 FROM files WHERE path = ? AND imports_read = 0", change.path)
            ecosystem = (
                "maven" if _ON_THE_CLASS_PATH.search(change.path) else ecosystem_of(change.path) if unread else None
            )
            if own and ecosystem == self._packages[own][1] and change.kind != "test":
                yield own, f"any of {self._packages[own][0]} may use {change.path}", change

    def _follow_dependencies(self) -> None:
        """Where imports cannot tell what is affected, all of a package is, and all that depends on it."""
        whole: dict[str, Effect] = {}
        pending = list(self._wholly_affected())
        for folder, reason, cause in pending:
            if folder in whole or folder not in self._packages:
                continue
            name, _, manifest = self._packages[folder]
            whole[folder] = effect = Effect("package", name, manifest or folder, reason, cause)
            self._effects.put(effect._replace(path=folder))
            consumers = self._index.rows(
                "SELECT DISTINCT consumer, name FROM dependencies JOIN packages ON path = consumer WHERE producer = ?",
                folder,
            )
            pending += [(path, f"{consumer} depends on {name}", effect) for path, consumer in consumers]
        for test in sorted(self._tests) if whole else ():
            if package := whole.get(self.package_of(test) or ""):
                self._effects.add("test", test, test, f"{test} is a test of {package.name}", package)
        self.whole_packages = list(whole.values())
