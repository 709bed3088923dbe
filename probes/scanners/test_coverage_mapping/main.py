"""Reports what coverage reports say: which lines of each file ran, and under which test where they tell."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache

from codegenie import sdk
from codegenie.indexes.blob_ids import blob_ids
from codegenie.indexes.coverage import structured_reports, text_reports
from codegenie.indexes.coverage.coverage_database import read_database
from codegenie.indexes.coverage.freshness import SourceState, contradiction
from codegenie.indexes.coverage.locator import Locator
from codegenie.indexes.coverage.measurement import Measurement, Measurements
from codegenie.sdk.json_reader import parse_json
from codegenie.sdk.limits import LOCKFILE_BYTES
from codegenie.sdk.xml_reader import parse_xml, xml_text
from codegenie_schemas.slices.test_coverage_mapping import (
    CoverageFacts,
    CoveredFile,
    CoveringTest,
    Format,
    LineRange,
    Report,
)

_SAMPLE = re.compile(r"(?i)(?:^|/)(?:_*fixtures?_*|test-?data|test/resources|_*snapshots_*)/")
_BESIDE_REPORTS = re.compile(
    r"\.(?:html?|css|js|png|gif|svg|ico|csv|exec|gitignore)$|/(?:clover\.xml|coverage-summary\.json|status\.json)$"
)


def _parse(text: str) -> tuple[Format, Measurements] | None:
    start = text.lstrip()[:100]
    if start.startswith("mode:"):
        return "go", text_reports.read_go(text)
    if start.startswith(("TN:", "SF:", "#")) and "SF:" in text:
        return "lcov", text_reports.read_lcov(text)
    if start.startswith("<"):
        root = parse_xml(text)
        if root.name == "coverage" and root.find("packages"):
            return "cobertura", structured_reports.read_cobertura(root)
        return ("jacoco", structured_reports.read_jacoco(root)) if root.name == "report" else None
    if start.startswith("{") and '"statementMap"' in text:
        return "istanbul", structured_reports.read_istanbul(parse_json(text))
    if start.startswith("{") and '"executed_lines"' in text:
        return "coverage_py", structured_reports.read_coverage_json(parse_json(text))
    return None


def _read(file: sdk.SourceFile) -> tuple[Format, Measurements]:
    data = file.read(LOCKFILE_BYTES)
    if data.startswith(b"SQLite format 3\0"):
        return "coverage_py", read_database(data)
    if not (found := _parse(xml_text(data))):
        raise sdk.InputError(
            "It is not an lcov, Cobertura, Istanbul, JaCoCo, Go or coverage.py report", code="unsupported_format"
        )
    return found


def _ranges(lines: set[int]) -> list[LineRange]:
    firsts, lasts = (sorted(line for line in lines if line + step not in lines) for step in (-1, 1))
    return list(zip(firsts, lasts, strict=True))


@dataclass
class _Joined:
    """One source file, over all the reports."""

    reports: set[str] = field(default_factory=set)
    lines: Measurement = field(default_factory=Measurement)  # Its tests are files.
    names: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def covered_file(self, path: str) -> CoveredFile:
        found, hit = self.lines.found, self.lines.hit
        return CoveredFile(
            path=path,
            reports=sorted(self.reports),
            lines_found=len(found) if found or not hit else None,
            lines_hit=len(hit & found if found else hit),
            missed=_ranges(found - hit),
            tests=[
                CoveringTest(file=test, names=sorted(self.names[test]), lines=_ranges(lines))
                for test, lines in sorted(self.lines.by_test.items())
                if lines and test != path
            ],
        )


def _join(
    report: str, measurements: Measurements, paths: dict[str, str], locator: Locator, files: dict[str, _Joined]
) -> set[str]:
    """Returns the files that it names, tests included."""
    named = set(paths.values())
    test_file = cache(lambda name: locator.test(name, report))
    for written, path in paths.items():
        joined, measured = files[path], measurements[written]
        joined.reports.add(report)
        joined.lines.found |= measured.found
        joined.lines.hit |= measured.hit
        for name, lines in measured.by_test.items():
            if test := test_file(name):
                named.add(test)
                joined.lines.by_test[test] |= lines
                joined.names[test].add(re.sub(r"\|(?:setup|run|teardown)$", "", name))
    return named


def gather(probe: sdk.Probe) -> CoverageFacts | sdk.Skip:
    locator, reports = Locator(probe.names), []
    states: dict[str, SourceState] = probe.stream("source_states")
    files: dict[str, _Joined] = defaultdict(_Joined)
    for file in probe.files:
        if (_BESIDE_REPORTS if file.group else _SAMPLE).search(file.path):
            continue
        with probe.reading(file):
            report_format, measurements = _read(file)
            paths = locator.sources(measurements, file.path)
            named, unmatched = _join(file.path, measurements, paths, locator, files), measurements.keys() - paths.keys()
            problems = (
                contradiction(path, measurements[written], states[path])
                for written, path in sorted(paths.items())
                if path in states
            )
            ids = {path: states[path]["blob_ids"] for path in sorted(named) if path in states}
            reports.append(
                Report(
                    path=file.path,
                    format=report_format,
                    unmatched=sorted(unmatched),
                    contradiction=next(filter(None, problems), None),
                    blob_ids={file.path: blob_ids(file.read(LOCKFILE_BYTES)), **ids},
                )
            )
            if unmatched:
                message = f"{len(unmatched)} of the {len(measurements)} files that it names could not be found here"
                probe.warn("unmatched_paths", message, file.path)
    return (
        CoverageFacts(reports=reports, files=[files[path].covered_file(path) for path in sorted(files)])
        if reports
        else sdk.Skip()
    )


if __name__ == "__main__":
    sdk.run(gather)
