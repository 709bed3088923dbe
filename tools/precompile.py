"""Packs a library, its data and its bytecode into one zip, so that a sandbox stages one file and compiles none.

Usage: precompile.py OUTPUT [SOURCE NAME_IN_ZIP]...
"""

import importlib.util
import marshal
import sys
import zipfile

UNCHECKED_HASH = (1).to_bytes(4, "little")  # The flags of a .pyc, from PEP 552.


def main(output: str, *pairs: str) -> None:
    members: dict[str, bytes] = {}
    for source, name in zip(pairs[::2], pairs[1::2], strict=True):
        with open(source, "rb") as file:
            members[name] = text = file.read()
        if name.endswith(".py"):
            header = importlib.util.MAGIC_NUMBER + UNCHECKED_HASH + importlib.util.source_hash(text)
            members[name + "c"] = header + marshal.dumps(compile(text, name, "exec", dont_inherit=True))
        # zipimport finds a namespace package only by its folder's entry.
        members.update((name[: end + 1], b"") for end, character in enumerate(name) if character == "/")
    with zipfile.ZipFile(output, "w") as archive:
        for name, content in sorted(members.items()):
            archive.writestr(zipfile.ZipInfo(name), content)


if __name__ == "__main__":
    main(*sys.argv[1:])
