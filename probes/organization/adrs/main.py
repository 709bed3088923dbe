"""Reports the architecture decision records."""

import re

from codegenie import sdk
from codegenie.sdk.documents import DocumentText
from codegenie.sdk.paths import ROOT, join, name_of
from codegenie.sdk.toml_reader import parse_toml
from codegenie.syntax import markup
from codegenie.syntax.indexed_documents import metadata
from codegenie_schemas.slices.adrs import Adr, AdrsFacts
from probes.organization.adrs.record import Record, id_in_path

_FOLDER = re.compile(r"(?i)(?:^|/)(?:[^/]*[-_. ])?(?:adrs?|decisions|decision[-_ ]?(?:records?|logs?))/")
_DOCUMENTATION = re.compile(r"(?i)(?:(?:^|/)\.?(?:docs?|documentation|architecture)(?:/.*)?)$")
_NAMED_AS_RECORD = re.compile(r"(?i)adr[-_ ]?\d")
_ARCHITECTURE = re.compile(r"(?i)(?:^|/)architecture/")
_TEMPLATE = re.compile(
    r"(?i)[\W\d_]*(?:(?:m?adr|decision|record|x+|n+)[\W\d_]*)*template(?:-(?:bare|minimal|short|long))*\.\w+"
)


def _scope(file: sdk.SourceFile) -> str:
    found = _FOLDER.search(file.path)
    if found:
        return _DOCUMENTATION.sub("", file.path[: found.start()]) or ROOT
    found = None if file.group else _DOCUMENTATION.search(file.folder)
    return (file.folder[: found.start()] if found else "") or ROOT


def _is_candidate(file: sdk.SourceFile) -> bool:
    stem, _, extension = file.name.lower().rpartition(".")
    if extension not in markup.EXTENSIONS or _TEMPLATE.fullmatch(file.name) or name_of(file.folder) == "templates":
        return False
    return stem.strip("_") not in ("readme", "index") or bool(id_in_path(file.path))


def _frontmatter(probe: sdk.Probe, file: sdk.SourceFile, text: DocumentText) -> sdk.Node:
    lines = [line.rstrip() for line in text.lines]
    if lines[:1] == ["+++"] and "+++" in lines[1:]:  # Hugo's and Zola's, which is TOML.
        with probe.reading(file):
            return parse_toml("\n".join(["", *lines[1 : lines.index("+++", 1)]]))
    return metadata(probe, file, text)


def _read(probe: sdk.Probe, file: sdk.SourceFile, adr_dirs: set[str | None]) -> Adr | None:
    is_among_records = file.group or _FOLDER.search(file.path) or file.folder in adr_dirs
    is_marked = is_among_records or _NAMED_AS_RECORD.match(file.name)
    if not (is_marked or _ARCHITECTURE.search(file.path)):
        return None
    text = DocumentText(file)
    record = Record(file.path, text.lines, _frontmatter(probe, file, text))
    status, superseded_by = record.status, record.related("superseded-by")
    # The chapters of an architecture guide are numbered too, but have no status.
    if not (record.id or status) or not (is_marked or (record.id and status)):
        return None
    stem = file.name.rpartition(".")[0]
    return Adr(
        id=record.id or stem,
        title=record.title or stem,
        status=status or ("superseded" if superseded_by else "unknown"),
        path=file.path,
        date=record.date,
        superseded_by=superseded_by,
        supersedes=record.related("supersedes"),
        scope=_scope(file),
        body=text.body(markup.frontmatter_end(text.lines)),
    )


def _adr_dir(probe: sdk.Probe, file: sdk.SourceFile) -> str | None:
    """adr-tools keeps the name of its folder in this file."""
    folder = join(file.folder, file.text().strip())
    if not _FOLDER.search(f"{folder}/") and not any(
        candidate is not file and candidate.folder == folder for candidate in probe.files
    ):
        message = "It names a folder that is not read; add that to `adr_folders` in .codegenie/config.yaml"
        probe.warn("undeclared_input", message, file.path)
    return folder


def gather(probe: sdk.Probe) -> AdrsFacts | sdk.Skip:
    adrs, adr_dirs = [], set()
    for file in probe.matching("**/.adr-dir"):
        with probe.reading(file):
            adr_dirs.add(_adr_dir(probe, file))
    for file in filter(_is_candidate, probe.files):
        with probe.reading(file):
            if adr := _read(probe, file, adr_dirs):
                adrs.append(adr)
    adrs.sort(key=lambda adr: (adr.scope != ROOT, adr.scope, adr.id))
    return AdrsFacts(adrs=adrs) if adrs else sdk.Skip()


if __name__ == "__main__":
    sdk.run(gather)
