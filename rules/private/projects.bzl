"""Groups files by project, for an extractor whose tool must see a whole project at once."""

load(":patterns.bzl", "compile_patterns", "match")

def _outermost(path, folders):
    folder = ""
    for part in path.split("/")[:-1]:
        if folder in folders:
            break
        folder += part + "/"
    return folder if folder in folders else ""

def batches(patterns, shards, project_files):
    """Says which files each of an extractor's actions gets.

    Args:
        patterns: its compiled `declared_inputs`.
        shards: a list of `ShardInfo`.
        project_files: patterns of the files that make a folder a project. If empty, each shard is a batch.

    Returns:
        A dict from an id that can be part of a path to entries. Files in no project share the root's batch.
    """
    if not project_files:
        return {shard.id: match(patterns, [shard]) for shard in shards}
    folders = {entry.path[:entry.path.rfind("/") + 1]: None for entry in match(compile_patterns(project_files), shards)}
    projects = {}
    for entry in match(patterns, shards):
        projects.setdefault(_outermost(entry.path, folders), []).append(entry)

    # A folder's name may be no valid output path. Two projects whose hashes collide share an action.
    found = {}
    for folder, entries in projects.items():
        found.setdefault("p%d" % abs(hash(folder)), []).extend(entries)
    return found
