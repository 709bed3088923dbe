"""Decides which probes run, and registers their actions."""

load(":actions.bzl", "describe_entries", "entry_files", "paths", "run_step")
load(":patterns.bzl", "match")
load(":tools.bzl", "missing_message")

_ENVELOPE_KEYS = ["commit", "gather_status", "gathered_at", "index_health", "probe_failures", "probes", "profile", "repo_id", "schema_version", "target"]
_AGGREGATE_NAMES = ["envelope", "files", "index_health", "inputs", "listing"]

def _in_order(probes):
    ordered = {}
    for probe in [each for probe in probes for each in probe.upstream + [probe]]:
        name = probe.name.replace("-", "_")
        other = ordered.setdefault(name, probe)
        if other.attrs.label != probe.attrs.label:
            fail("The probes %s and %s have the same name. Rename one of them." % (other.attrs.label, probe.attrs.label))
        if name in _AGGREGATE_NAMES:
            fail("%s has a name that the aggregate uses. Rename it." % probe.attrs.label)
    return ordered.values()

def _check_slices(probes):
    owners = {}
    for probe in probes:
        mine = probe.attrs
        if mine.slice in _ENVELOPE_KEYS:
            fail("%s claims the slice %r, which is part of the envelope. Give it another `slice`." % (mine.label, mine.slice))
        for other in owners.setdefault(mine.slice, []):
            if not mine.slice_keys or not other.slice_keys or [key for key in mine.slice_keys if key in other.slice_keys]:
                fail("The probes %s and %s both claim the slice %r. Give one of them another `slice`." % (other.label, mine.label, mine.slice))
        owners[mine.slice].append(mine)

def _not_run(status, reason, **message):
    return struct(description = dict(message, reason = reason, status = status), outputs = [], digests = [], parts = {})

def _lacked_by_extractors(extractors, shards):
    """The missing tools of those that have files to read."""
    return [wanted for extractor in extractors for wanted in extractor.missing_tools if match(extractor.patterns, shards)]

def _nothing_to_read(probe, planned):
    """If that is for lack of a tool further up, it must not look like an empty repository."""
    for name in probe.needs:
        if planned[name].description.get("reason") == "tool_missing":
            return planned[name]
    return _not_run("skipped", probe.attrs.skip_reason)

def _plan_probe(ctx, probe, shards, profile, failed, planned):
    attrs = probe.attrs
    if attrs.profile == "full" and profile != "full":
        return _not_run("skipped", "not_in_profile")
    requires = attrs.full_requires if profile == "full" else attrs.requires
    if requires.include and not match(requires, shards):
        return _not_run("skipped", attrs.skip_reason)

    extractors = [extractor for extractor in probe.extractors if profile == "full" or not extractor.uses_tools]
    lacked = _lacked_by_extractors(extractors, shards)
    entries = match(attrs.inputs, shards)
    name_files = [shard.names for shard in shards if not shard.group] if attrs.all_names else []
    names = [] if attrs.all_names else [entry.path for entry in match(attrs.names, shards) if entry.file]
    streams = {
        stream: [file for extractor in extractors for file in extractor.streams.get(stream, [])]
        for stream in attrs.streams
    }
    stream_files = [file for files in streams.values() for file in files]
    upstream = [file for name in probe.needs for file in planned[name].outputs]
    if entries or stream_files or upstream or requires.include or (attrs.runs_on_names_alone and (name_files or names)):
        lacked = [wanted for wanted in lacked if wanted not in attrs.optional_tools]
    elif not lacked:
        return _nothing_to_read(probe, planned)
    missing = {wanted: None for wanted in probe.tools.missing + lacked}.keys()
    if missing:
        return _not_run("skipped", "tool_missing", message = missing_message(missing))
    for step in [probe] + extractors:
        if step.name in failed:
            return _not_run("failed", failed[step.name])

    prefix = "%s.probes/%s." % (ctx.label.name, probe.name)
    result, raw, digests = [ctx.actions.declare_file(prefix + suffix) for suffix in ["result.json", "raw.json", "digests"]]
    run_step(
        ctx,
        program = probe.program,
        spec = {
            "data": paths(probe.data),
            "deps": {name: planned[name].description for name in probe.needs},
            "digests": digests.path,
            "files": describe_entries(entries),
            "name": probe.name,
            "name_files": paths(name_files),
            "names": names,
            "outputs": {"raw": raw.path, "result": result.path},
            "streams": {stream: paths(files) for stream, files in streams.items()},
            "timeout_seconds": attrs.timeout_seconds,
        } | ({"profile": profile} if attrs.optional_tools else {}),
        spec_path = prefix + "spec",
        inputs = entry_files(entries) + name_files + stream_files + upstream + probe.data,
        outputs = [result, raw, digests],
        mnemonic = "CodegenieProbe",
        message = "Probing " + probe.name,
        tools = probe.tools if profile == "full" else None,
    )
    return struct(
        description = {"raw": raw.path, "result": result.path},
        outputs = [result, raw],
        parts = {stream: [file for extractor in extractors for file in extractor.streams.get(stream, [])] for stream in attrs.parts},
        digests = [digests] + [file for extractor in extractors for file in extractor.digests],
    )

def _reads(probe, shards, profile):
    """What could change a probe's facts, so that a query can tell which changes bear on its answer."""
    extractors = [extractor for extractor in probe.extractors if profile == "full" or not extractor.uses_tools]
    contents = [probe.attrs.declared_inputs] + [patterns for extractor in extractors for patterns in extractor.reads]
    users_own = match(probe.attrs.inputs, [shard for shard in shards if shard.group == "home"])
    return {
        "contents": [patterns for patterns in contents if patterns],
        "home": [entry.path for entry in users_own],
        "names": probe.attrs.declared_names,
    }

def plan_probes(ctx, probes, shards, profile, failed):
    """Registers an action for each probe that has something to read.

    Args:
        ctx: the context rule's `ctx`.
        probes: a list of `ProbeInfo`. The probes that they read are added.
        shards: a list of `ShardInfo`.
        profile: `fast` or `full`.
        failed: name -> reason, for probes and extractors that are to be reported as failed.

    Returns:
        A struct of `probes` (what the aggregate is told of each), `outputs` and `digests`.
    """
    ordered = _in_order(probes)
    _check_slices(ordered)
    planned = {}
    for probe in ordered:
        planned[probe.name] = _plan_probe(ctx, probe, shards, profile, failed, planned)

    # The context lists them as they were named, and then those that are only read by others.
    listed = {probe.name: probe for probe in probes + ordered}.values()
    return struct(
        probes = [
            dict(planned[probe.name].description, name = probe.name, reads = _reads(probe, shards, profile), slice = probe.attrs.slice, slice_keys = probe.attrs.slice_keys) |
            {"parts": {stream: paths(files) for stream, files in planned[probe.name].parts.items()}}
            for probe in listed
        ],
        outputs = [file for step in planned.values() for files in [step.outputs] + step.parts.values() for file in files],
        digests = {file: None for step in planned.values() for file in step.digests}.keys(),
    )
