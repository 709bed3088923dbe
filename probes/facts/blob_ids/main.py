"""Gives each file the ids that git would, so that index health can compare it with a commit."""

import hashlib

from codegenie import sdk


def _ids(data: bytes) -> list[str]:
    """The repository may use either hash, and git may have stored the file with LF line ends."""
    forms = [data, data.replace(b"\r\n", b"\n")] if b"\r\n" in data else [data]
    return [
        sdk.Identifier(hashlib.new(algorithm, b"blob %d\0%b" % (len(form), form), usedforsecurity=False).hexdigest())
        for form in forms
        for algorithm in ("sha1", "sha256")
    ]


def extract(file: sdk.SourceFile) -> dict[str, object]:
    try:
        return {"blob_ids": _ids(file.read(sdk.LOCKFILE_BYTES))}
    except sdk.InputError:
        return {"blob_ids": []}  # It is there, but cannot be compared.


if __name__ == "__main__":
    sdk.run_extractor(extract)
