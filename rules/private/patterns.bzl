"""Indexes a shard's files, and matches `declared_inputs` patterns against that index."""

def index_entries(entries):
    """Builds the indexes of a `ShardInfo`.

    Args:
        entries: structs with a `path`.

    Returns:
        A dict of the fields `by_extension`, `by_stem`, `rows` and `text`.
    """
    by_extension, by_stem = {}, {}
    rows = [(entry.path.lower(), entry) for entry in entries]
    for row in rows:
        name = row[0].rpartition("/")[2]
        by_extension.setdefault(name.rpartition(".")[2], []).append(row)
        by_stem.setdefault(name.partition(".")[0], []).append(row)
    return {"by_extension": by_extension, "by_stem": by_stem, "rows": rows, "text": "\n".join([row[0] for row in rows])}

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
    literals = [piece for part in pattern.lower().split("**") for piece in part.strip("/").split("*")]
    return struct(
        needle = sorted(literals, key = len)[-1],  # Every match holds this text.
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

def _path_matches(pattern, path):
    folder, _, name = path.rpartition("/")
    return _segment_matches(pattern.name, name) and (pattern.any_folder or _folder_matches(pattern.folder, folder))

def _find(pattern, shard):
    needle = pattern.needle
    if pattern.index_decides:
        return [entry for path, entry in shard.by_extension.get(pattern.extension, []) if path.endswith(needle)]
    if pattern.stem != None:
        rows = shard.by_stem.get(pattern.stem, [])
    elif pattern.extension != None:
        rows = shard.by_extension.get(pattern.extension, [])
    else:
        rows = shard.rows if needle in shard.text else []
    return [entry for path, entry in rows if needle in path and _path_matches(pattern, path)]

def _find_all(patterns, shard):
    # Hundreds of patterns meet each shard, and few find anything, so those are passed over without a call.
    group, stems, extensions = shard.group, shard.by_stem, shard.by_extension
    return [
        entry
        for pattern in patterns
        if pattern.group == group and (not pattern.stem or pattern.stem in stems) and (not pattern.extension or pattern.extension in extensions)
        for entry in _find(pattern, shard)
    ]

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
        included = _find_all(patterns.include, shard)
        for entry in included:
            found[entry.path] = entry
        for entry in _find_all(patterns.exclude, shard) if included else []:
            found.pop(entry.path, None)
    return [found[path] for path in sorted(found)]
