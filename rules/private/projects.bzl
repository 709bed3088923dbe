"""Groups files by project, for an extractor whose tool must see a whole project at once."""

load(":patterns.bzl", "compile_patterns", "match")

# A smaller project is not worth starting the tool for, so it stays with the one around it.
_FEWEST_FILES = 50

def _projects_around(path, folders):
    """Outermost first. A file in none is in the root's."""
    found, folder = [], ""
    for part in path.split("/"):
        if folder in folders:
            found.append(folder)
        folder += part + "/"
    return found or [""]

def _chosen(projects, sizes, split_above):
    chosen = projects[0]
    for inner in projects[1:] if split_above else []:
        if sizes[chosen] <= split_above or sizes[inner] < _FEWEST_FILES:
            break
        chosen = inner
    return chosen

def batches(patterns, shards, project_files, split_above):
    """Says which files each of an extractor's actions gets.

    Args:
        patterns: its compiled `declared_inputs`.
        shards: a list of `ShardInfo`.
        project_files: patterns of the files that make a folder a project. If empty, each shard is a batch.
        split_above: a project with more files gives up the projects within it. 0 for never.

    Returns:
        A dict from an id that can be part of a path to entries. Files in no project share the root's batch.
    """
    if not project_files:
        return {shard.id: match(patterns, [shard]) for shard in shards}
    folders = {entry.path[:entry.path.rfind("/") + 1]: None for entry in match(compile_patterns(project_files), shards)}
    placed = [(entry, _projects_around(entry.path, folders)) for entry in match(patterns, shards)]
    sizes, projects = {}, {}
    for _, around in placed:
        for folder in around:
            sizes[folder] = sizes.get(folder, 0) + 1
    for entry, around in placed:
        projects.setdefault(_chosen(around, sizes, split_above), []).append(entry)

    # A folder's name may be no valid output path. Two projects whose hashes collide share an action.
    found = {}
    for folder, entries in projects.items():
        found.setdefault("p%d" % abs(hash(folder)), []).extend(entries)
    return found

def in_pieces(whole, count):
    """Deals the files of each batch into `count` batches, by their paths, and drops the empty ones.

    Args:
        whole: what `batches` returned.
        count: a positive number.

    Returns:
        The like of `whole`.
    """
    if count == 1:
        return {id: entries for id, entries in whole.items() if entries}
    pieces = {}
    for id, entries in whole.items():
        for entry in entries:
            pieces.setdefault("%s-%d" % (id, hash(entry.path) % count), []).append(entry)
    return pieces
