"""The aspect that collects a target's own and transitive sources."""

TargetSourcesInfo = provider(
    doc = "What a target is made from, in the main repository.",
    fields = {
        "dependencies": "depset of (label, tuple of the labels that it names)",
        "paths": "depset of source files' paths",
    },
)

def label_text(label):
    """Returns a label of the main repository as its users write it."""
    return "//%s:%s" % (label.package, label.name)

def named_targets(attrs, implicit = False):
    """Finds the targets in a rule's attributes.

    Args:
        attrs: `ctx.rule.attr`.
        implicit: whether those in private attributes count.

    Returns:
        A list of `Target`.
    """
    targets = []
    for name in dir(attrs):
        value = None if name.startswith("_") and not implicit else getattr(attrs, name, None)
        items = value.keys() + value.values() if type(value) == "dict" else value if type(value) == "list" else [value]
        for item in items:
            targets += [each for each in (item if type(item) == "list" else [item]) if type(each) == "Target"]
    return targets

def _target_sources_impl(target, ctx):
    if target.label.repo_name:
        return [TargetSourcesInfo(dependencies = depset(), paths = depset())]
    named = [each for each in named_targets(ctx.rule.attr) if not each.label.repo_name]
    rules = [each for each in named if TargetSourcesInfo in each]
    sources = [file for each in named if TargetSourcesInfo not in each for file in each[DefaultInfo].files.to_list()]
    folder = target.label.package + "/" if target.label.package else ""
    return [TargetSourcesInfo(
        dependencies = depset(
            [(label_text(target.label), tuple(sorted({label_text(each.label): None for each in rules})))],
            transitive = [each[TargetSourcesInfo].dependencies for each in rules],
        ),
        paths = depset(
            [file.short_path for file in sources if file.is_source] + [folder + "BUILD", folder + "BUILD.bazel"],
            transitive = [each[TargetSourcesInfo].paths for each in rules],
        ),
    )]

target_sources = aspect(implementation = _target_sources_impl, attr_aspects = ["*"], apply_to_generating_rules = True)
