"""The aspect that writes targets' true graph, in the form of `bazel query --output=streamed_jsonproto`."""

load(":target_sources.bzl", "label_text", "named_targets")

_RulesInfo = provider(doc = "A target's graph, in the main repository.", fields = {"lines": "depset of JSON, a rule each"})

def _own_labels(targets):
    return sorted({label_text(target.label): None for target in targets if not target.label.repo_name})

def _target_graph_impl(target, ctx):
    if target.label.repo_name:
        return [_RulesInfo(lines = depset())]
    attrs = ctx.rule.attr
    named = named_targets(attrs, implicit = True)
    rule = {
        "attribute": [
            {"name": "srcs", "stringListValue": _own_labels(getattr(attrs, "srcs", []))},
            {"name": "tags", "stringListValue": getattr(attrs, "tags", [])},
        ],
        "name": label_text(target.label),
        "ruleClass": ctx.rule.kind,
        "ruleInput": _own_labels(named),
        "ruleOutput": ["//%s:%s" % (target.label.package, file.short_path.removeprefix(target.label.package + "/")) for file in target[DefaultInfo].files.to_list() if file.owner == target.label and not file.is_source],
    }
    return [_RulesInfo(lines = depset(
        [json.encode({"rule": rule, "type": "RULE"})],
        transitive = [other[_RulesInfo].lines for other in named if _RulesInfo in other],
    ))]

target_graph = aspect(implementation = _target_graph_impl, attr_aspects = ["*"], apply_to_generating_rules = True)

def write_target_graph(ctx, targets):
    """Writes the graph, and builds none of the targets.

    Args:
        ctx: the context rule's `ctx`.
        targets: those to which the aspect was applied.

    Returns:
        The file.
    """
    file = ctx.actions.declare_file(ctx.label.name + ".targets.jsonl")
    lines = depset(transitive = [target[_RulesInfo].lines for target in targets if _RulesInfo in target])
    ctx.actions.write(file, ctx.actions.args().set_param_file_format("multiline").add_all(lines))
    return file
