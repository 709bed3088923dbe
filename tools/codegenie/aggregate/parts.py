"""Writes an extractor's per-file facts under `raw/STREAM/`, in parts that are cut by path alone.

So an edit changes one part, and the way that the actions were sharded changes none.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from blake3 import blake3

from codegenie.aggregate.sanitizer import sanitized
from codegenie.sdk.output import read_json, to_json
from codegenie.sdk.paths import folder_of


def facts_in(shards: Iterable[str]) -> dict[str, str]:
    """By path. Each file's facts are JSON text, which is passed on unparsed."""
    return {path: text for shard in shards for path, text in read_json(shard)["facts"].items()}


def parts_of(stream: str, facts: dict[str, str]) -> Iterator[tuple[str, bytes]]:
    """Each part's place in the context folder, and its content: an object by path, with one line for each file."""
    lines: dict[str, list[bytes]] = defaultdict(list)
    for path, text in sorted(facts.items()):
        part = blake3(folder_of(path).encode(errors="replace")).hexdigest(1)
        lines[part].append(b"%b:%b" % (to_json(path).rstrip(), text.encode(errors="replace")))
    for part, entries in sorted(lines.items()):
        yield f"raw/{stream}/{part}.json", sanitized(b"{\n%b\n}\n" % b",\n".join(entries))
