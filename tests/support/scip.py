"""Writes SCIP indexes, for the cases that no installed indexer makes."""


def varint(value):
    value &= 2**64 - 1
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + varint(value >> 7)


def field(number, value):
    """A value is a number, text, bytes, or a list of numbers to pack."""
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    content = (
        value.encode()
        if isinstance(value, str)
        else value
        if isinstance(value, bytes)
        else b"".join(map(varint, value))
    )
    return varint(number << 3 | 2) + varint(len(content)) + content


def symbol(descriptors, package="npm shop 1.0.0"):
    return f"scip-typescript {package} {descriptors}"


def use(name, line=0, column=0):
    return field(2, field(1, [line, column, column + 1]) + field(2, name))


def definition(name, line=0, column=0, body=()):
    return field(
        2, field(1, [line, column, column + 1]) + field(2, name) + field(3, 1) + (field(7, body) if body else b"")
    )


def index(documents, tool="scip-typescript", project_root="file:///build"):
    """`documents` maps a path to the fields of its document."""
    metadata = field(1, field(2, field(1, tool) + field(2, "1.2")) + field(3, project_root))
    return metadata + b"".join(field(2, field(1, path) + content) for path, content in documents.items())


def config(commit, *paths, kind="scip"):
    entries = ", ".join(f'{{kind: {kind}, path: {path}, commit: "{commit}"}}' for path in paths or ["index.scip"])
    return {".codegenie/config.yaml": f"indexes: [{entries}]\n"}
