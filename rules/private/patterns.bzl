"""Indexes a shard's files, and matches `declared_inputs` patterns against that index."""

def index_entries(entries):
    """Builds the three indexes of a `ShardInfo`.

    Args:
        entries: structs with a `path`.

    Returns:
        A dict of the fields `by_extension`, `by_folder` and `by_stem`.
    """
    by_extension, by_folder, by_stem = {}, {}, {}
    for entry in entries:
        folder, _, name = entry.path.lower().rpartition("/")
        by_extension.setdefault(name.rpartition(".")[2], []).append(entry)
        by_folder.setdefault(folder, []).append(entry)
        by_stem.setdefault(name.partition(".")[0], []).append(entry)
    return {"by_extension": by_extension, "by_folder": by_folder, "by_stem": by_stem}

def _segment_matches(pieces, text):
    if len(pieces) == 1:
        return text == pieces[0]
    if not text.startswith(pieces[0]):
        return False
    position = len(pieces[0])
    for piece in pieces[1:-1]:
        position = text.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return text[position:].endswith(pieces[-1])

def _folder_matches(segments, folder):
    parts = folder.split("/") if folder else []
    reached = [0]  # How many parts the segments so far may have used up, ascending.
    for pieces in segments:
        if pieces == None:
            reached = list(range(reached[0], len(parts) + 1))
        else:
            reached = [count + 1 for count in reached if count < len(parts) and _segment_matches(pieces, parts[count])]
        if not reached:
            return False
    return reached[-1] == len(parts)

def _compile(pattern):
    group = ""
    if pattern.startswith("@"):
        group, _, rest = pattern[1:].partition("/")
        pattern = pattern if rest else "**"
    segments = pattern.lower().split("/")
    if "" in segments or "." in segments or ".." in segments:
        fail("The pattern %r must be a path from the repository's root, with no empty, . or .. part" % pattern)
    if segments[-1] == "**":
        segments.append("*")
    name = segments.pop()
    extension, stem = name.rpartition(".")[2], name.partition(".")[0]
    return struct(
        group = group,
        folder = [None if segment == "**" else segment.split("*") for segment in segments],
        any_folder = segments == ["**"],
        name = name.split("*"),
        extension = None if "*" in extension else extension,
        stem = None if "*" in stem else stem,
        index_decides = segments == ["**"] and name == "*." + extension and "*" not in extension,
    )

def compile_patterns(patterns):
    """Parses patterns once, for use on many shards. One that starts with `!` takes files away."""
    return struct(
        include = [_compile(pattern) for pattern in patterns if not pattern.startswith("!")],
        exclude = [_compile(pattern[1:]) for pattern in patterns if pattern.startswith("!")],
    )

def _entry_matches(pattern, entry):
    folder, _, name = entry.path.lower().rpartition("/")
    return _segment_matches(pattern.name, name) and (pattern.any_folder or _folder_matches(pattern.folder, folder))

def _find(pattern, shard):
    if pattern.group != shard.group:
        return []
    if pattern.index_decides:
        suffix = "." + pattern.extension
        return [entry for entry in shard.by_extension.get(pattern.extension, []) if entry.path[-len(suffix):][0] == "."]
    if pattern.stem != None:
        candidates = shard.by_stem.get(pattern.stem, [])
    elif pattern.extension != None:
        candidates = shard.by_extension.get(pattern.extension, [])
    else:
        candidates = []
        for folder, entries in shard.by_folder.items():
            if pattern.any_folder or _folder_matches(pattern.folder, folder):
                candidates.extend(entries)
    return [entry for entry in candidates if _entry_matches(pattern, entry)]

def match(patterns, shards):
    """Finds the files that patterns select.

    Args:
        patterns: the result of `compile_patterns`.
        shards: a list of `ShardInfo`.

    Returns:
        The entries, each once, sorted by path.
    """
    found = {}
    for shard in shards:
        for pattern in patterns.include:
            for entry in _find(pattern, shard):
                found[entry.path] = entry
        for pattern in patterns.exclude:
            for entry in _find(pattern, shard):
                found.pop(entry.path, None)
    return [found[path] for path in sorted(found)]
