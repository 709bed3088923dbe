"""Reads the reports that are XML or JSON: Cobertura, JaCoCo, Istanbul and coverage.py's."""

from collections.abc import Iterator

from codegenie import sdk
from codegenie.indexes.coverage.measurement import Measurements, new_measurements


def _number(element: sdk.Element, attribute: str) -> int:
    text = element.attributes.get(attribute, "0")
    if not (text.isascii() and text.isdigit() and len(text) < 30):
        raise sdk.InputError(f"`{attribute}` must be a whole number", element.line)
    return int(text)


def read_cobertura(root: sdk.Element) -> Measurements:
    files, sources = new_measurements(), root.find_all("sources/source")
    # With several sources, it does not say which one a file is in.
    start = sources[0].text.rstrip("/\\") + "/" if len(sources) == 1 and sources[0].text else ""
    for unit in root.find_all("packages/package/classes/class"):
        name = unit.attributes.get("filename", "")
        source = files[name if name.startswith("/") or name[1:2] == ":" else start + name]
        for line in unit.find_all("lines/line"):
            source.add(_number(line, "number"), _number(line, "number"), _number(line, "hits") > 0)
    return files


def _packages(group: sdk.Element) -> Iterator[sdk.Element]:
    yield from group.find_all("package")
    for inner in group.find_all("group"):
        yield from _packages(inner)


def read_jacoco(root: sdk.Element) -> Measurements:
    files = new_measurements()
    for package in _packages(root):
        for unit in package.find_all("sourcefile"):
            source = files[f"{package.attributes.get('name', '')}/{unit.attributes.get('name', '')}".lstrip("/")]
            for line in unit.find_all("line"):
                source.add(_number(line, "nr"), _number(line, "nr"), _number(line, "ci") > 0)
    return files


def read_istanbul(root: sdk.Node) -> Measurements:
    """A line counts by the statements that start on it, as in Istanbul's own reports."""
    files = new_measurements()
    for path, entry in root.items():
        data = entry["data"] or entry
        for key, statement in data["statementMap"].items():
            if line := statement["start"]["line"].integer:
                files[data["path"].text or path].add(line, line, bool(data["s"][key].integer))
    return files


def read_coverage_json(root: sdk.Node) -> Measurements:
    files = new_measurements()
    for path, entry in root["files"].items():
        for key in ("executed_lines", "missing_lines"):
            for line in filter(None, (node.integer for node in entry[key].elements())):
                files[path].add(line, line, key == "executed_lines")
        for written, contexts in entry["contexts"].items():
            if number := sdk.Node(written).integer:
                for context in filter(None, contexts.texts()):
                    files[path].by_test[context].add(number)
    return files
