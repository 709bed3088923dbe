"""The ids that git would give a file, by which index health compares it with a commit."""

import hashlib

from codegenie import sdk


def blob_ids(data: bytes) -> list[str]:
    """The repository may use either hash, and git may have stored the file with LF line ends."""
    forms = [data, data.replace(b"\r\n", b"\n")] if b"\r\n" in data else [data]
    return [
        sdk.Identifier(hashlib.new(algorithm, b"blob %d\0%b" % (len(form), form), usedforsecurity=False).hexdigest())
        for form in forms
        for algorithm in ("sha1", "sha256")
    ]
