"""What the rules tell each other."""

ShardInfo = provider(
    doc = "A few hundred neighbouring files, indexed for `patterns.bzl`.",
    fields = {
        "by_extension": "lower-case last extension -> rows",
        "by_stem": "lower-case name up to its first dot -> rows",
        "group": "the name of the group, or '' for the repository's own files",
        "id": "a name that stays the same as files come and go",
        "names": "File: the shard's paths as JSON, or None",
        "rows": "list of (lower-case path, entry)",
        "text": "all the lower-case paths, in one string",
    },
)

SourcesInfo = provider(doc = "Every listed file.", fields = {"shards": "list of ShardInfo"})

ProbeInfo = provider(
    doc = "A probe's declaration. The context that names the probe registers its action.",
    fields = {
        "attrs": "struct of the rule's plain attributes",
        "data": "list of File",
        "extractors": "list of ExtractorInfo",
        "name": "the probe's name",
        "needs": "names of the probes that it reads",
        "program": "the target of its `binary`",
        "tools": "what `choose_tools` returned",
        "upstream": "list of the ProbeInfo that it reads, at any remove, each after those it reads",
    },
)

ExtractorInfo = provider(
    doc = "Per-file facts, in one file for each stream and shard.",
    fields = {
        "digests": "list of File: the digests of what was read",
        "missing_tools": "the entries of its `tools` that nothing fills",
        "name": "the extractor's name",
        "patterns": "its compiled `declared_inputs`",
        "reads": "lists of patterns: the files whose change could change its output",
        "streams": "stream name -> list of File",
        "uses_tools": "whether it belongs to the full profile",
    },
)

ToolsInfo = provider(doc = "The tools on offer.", fields = {"by_name": "name -> struct of the action's `input` and its `spec`"})

FailedProbesInfo = provider(doc = "The value of `--//rules:failed_probes`.", fields = {"reasons": "name -> reason"})

ContextInfo = provider(doc = "A built context.", fields = {"folder": "File: the context folder"})

GatherInfo = provider(
    doc = "What a `repo_context` is made from, so that targets' contexts can be made from the same.",
    fields = {
        "aggregate_inputs": "list of File: what the aggregate reads beside the facts",
        "aggregate_spec": "the part of its spec that names those",
        "facts": "list of File: the probes' output, and the files' names and digests",
        "facts_spec": "the part of the aggregate's spec that names those",
    },
)
