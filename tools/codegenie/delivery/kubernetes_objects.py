"""Finds objects of the Kubernetes kind among YAML files that may be anything."""

import re
from collections.abc import Iterable, Iterator

from codegenie import sdk
from codegenie.sdk.limits import LOCKFILE_BYTES
from codegenie.sdk.yaml_reader import parse_yaml_documents

_DEFINES_A_TYPE = re.compile(r"^kind: CustomResourceDefinition$", re.MULTILINE)
_SPEC = re.compile(r"^spec:\n(?:[ #].*+\n?|\n)*+", re.MULTILINE)
_GO_TEMPLATE = re.compile(r"\{\{-|\{\{[^}\n]*\.(?:Values|Release|Chart)\b|\{\{ *(?:include|template|if|range|end)\b")


def text_to_search(file: sdk.SourceFile) -> str:
    """To tell whether a file is ours. It goes past the limit, so that the reader of a large one warns of it."""
    try:
        return file.text(LOCKFILE_BYTES)
    except sdk.InputError as error:
        if error.code in ("limit_exceeded", "binary_file"):
            file.doubt = sdk.ParseWarning(None, f"{error.message}, so it was not searched", error.code)
        return ""


def is_go_template(text: str) -> bool:
    return _GO_TEMPLATE.search(text) is not None


def _without_schema(document: str) -> str:
    if not _DEFINES_A_TYPE.search(document):
        return document
    return _SPEC.sub(lambda spec: "\n" * spec[0].count("\n"), document)


def parse_manifests(text: str) -> list[sdk.Node]:
    """Blanks the spec of each CustomResourceDefinition first: these run to megabytes, and nothing is read from them."""
    if "CustomResourceDefinition" in text:
        text = "".join(map(_without_schema, re.split(r"(?m)^(?=---)", text)))
    return parse_yaml_documents(text)


def unlisted(documents: Iterable[sdk.Node]) -> Iterator[sdk.Node]:
    """The objects, with each `List` replaced by its items."""
    for document in documents:
        if document.is_list:
            yield from unlisted(document.elements())
        elif (document["kind"].text or "").endswith("List") and "items" in document:
            yield from unlisted(document["items"].elements())
        elif document.is_mapping:
            yield document


def objects_in(
    probe: sdk.Probe, files: Iterable[sdk.SourceFile], hint: str
) -> Iterator[tuple[sdk.SourceFile, sdk.Node]]:
    """The objects of the files in which the regex `hint` occurs. A chart's templates are not YAML, and are left."""
    for file in files:
        text = text_to_search(file)
        if re.search(hint, text) and not ("templates" in file.path.split("/") and is_go_template(text)):
            documents = []
            with probe.reading(file):
                documents = file.parse(parse_manifests)
            yield from ((file, found) for found in unlisted(documents))


def descendants(node: sdk.Node) -> Iterator[tuple[str, sdk.Node]]:
    """Everything below a node, in file order, each with its key. A list's items have the empty key."""
    for key, child in node.items() or [("", element) for element in node.elements()]:
        yield key, child
        yield from descendants(child)


def named_values(entries: sdk.Node, *value_keys: str) -> dict[str, str]:
    """A list of `{name, value}` as a mapping."""
    values = {}
    for entry in entries.elements():
        value = next((text for key in value_keys or ["value"] if (text := entry[key].text) is not None), None)
        if (name := entry["name"].text) and value is not None:
            values[name] = value
    return values
