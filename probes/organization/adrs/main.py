"""Reports the architecture decision records."""

import re

from codegenie import sdk
from codegenie.sdk.documents import DocumentText
from codegenie_schemas.slices.adrs import Adr, AdrsFacts
from probes.formats import markup
from probes.formats.indexed_documents import metadata
from probes.organization.adrs.record import Record, id_in_path

_FOLDER = re.compile(r"(?i)(?:^|/)(?:[^/]*[-_. ])?(?:adrs?|decisions|decision[-_ ]?(?:records?|logs?))/")
_DOCUMENTATION = re.compile(r"(?i)(?:(?:^|/)\.?(?:docs?|documentation|architecture)(?:/.*)?)$")
_TEMPLATE = re.compile(
    r"(?i)[\W\d_]*(?:(?:m?adr|decision|record|x+|n+)[\W\d_]*)*template(?:-(?:bare|minimal|short|long))*\.\w+"
)


def _scope(file: sdk.SourceFile) -> str:
    found = _FOLDER.search(file.path)
    return (_DOCUMENTATION.sub("", file.path[: found.start()]) if found else "") or sdk.ROOT


def _is_candidate(file: sdk.SourceFile) -> bool:
    stem, _, extension = file.name.lower().rpartition(".")
    if extension not in markup.EXTENSIONS or _TEMPLATE.fullmatch(file.name) or sdk.name_of(file.folder) == "templates":
        return False
    is_index = stem.strip("_") in ("readme", "index") and not id_in_path(file.path)
    return not is_index and bool(file.group or _FOLDER.search(file.path))


def _read(probe: sdk.Probe, file: sdk.SourceFile) -> Adr | None:
    text = DocumentText(file)
    record = Record(file.path, text.lines, metadata(probe, file, text))
    status, superseded_by = record.status, record.related("superseded-by")
    if not (record.id or status):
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


def _check_adr_dir(probe: sdk.Probe, file: sdk.SourceFile) -> None:
    """adr-tools keeps the name of its folder in this file."""
    folder = sdk.join(file.folder, file.text().strip())
    if not _FOLDER.search(f"{folder}/") and not any(each.group and each.folder == folder for each in probe.files):
        message = "It names a folder that is not read; add that to `adr_folders` in .codegenie/config.yaml"
        probe.warn("undeclared_input", message, file.path)


def gather(probe: sdk.Probe) -> AdrsFacts | sdk.Skip:
    adrs = []
    for file in probe.files:
        with probe.reading(file):
            if file.name == ".adr-dir":
                _check_adr_dir(probe, file)
            elif _is_candidate(file) and (adr := _read(probe, file)):
                adrs.append(adr)
    adrs.sort(key=lambda adr: (adr.scope != sdk.ROOT, adr.scope, adr.id))
    return AdrsFacts(adrs=adrs) if adrs else sdk.Skip()


if __name__ == "__main__":
    sdk.run(gather)
