"""Takes Bazel's own word on the targets that it was asked about."""

from collections.abc import Iterable, Iterator

from codegenie.ecosystems.bazel.labels import parse_label
from codegenie.ecosystems.bazel.modules import Module, file_name
from codegenie.indexes.bazel_query import QueriedRule
from codegenie_schemas.slices.bazel_graph import GraphTarget, target_id


def _files(labels: Iterable[str], module: Module) -> Iterator[str]:
    for label in filter(None, (parse_label(text, "") for text in labels if text.startswith("//"))):
        if file_name(label) in module.files:
            yield module.path(file_name(label))


def overruled(
    from_text: list[GraphTarget], queried: list[QueriedRule], module: Module, *, is_whole: bool
) -> list[GraphTarget]:
    """A target keeps the files that its text names too, so one that a glob has come to match since is not lost.

    `is_whole` says that Bazel named every target of the packages that it speaks of, so that no guess need be kept.
    """
    packages = {(module.root, rule.label.partition(":")[0]) for rule in queried if is_whole}
    targets = {
        target.id: target
        for target in from_text
        if target.exact or (target.module, target.label.partition(":")[0]) not in packages
    }
    makers = {output: rule.label for rule in queried for output in (*rule.outputs, rule.label)}
    for rule in queried:
        label = parse_label(rule.label, "")
        if label is None or label.package not in module.build_files:
            continue
        read, is_test = targets.get(own_id := target_id(module.root, rule.label)), rule.rule.endswith("_test")
        needed = (target_id(module.root, makers.get(text, text)) for text in rule.inputs)
        targets[own_id] = GraphTarget(
            label=rule.label,
            rule=rule.rule,
            path=module.path(module.build_files[label.package]),
            line=rule.line or (read.line if read else None),
            module=module.root,
            test=is_test,
            manual="manual" in rule.tags,
            exact=True,
            sources=sorted({*_files(rule.inputs, module), *(read.sources if read and read.exact else ())}),
            test_sources=sorted(_files(rule.srcs, module)) if is_test else [],
            needs=sorted(set(needed) - {own_id}),
            external=sorted(text for text in rule.inputs if text.startswith("@")),
            image_names=read.image_names if read else [],
        )
    return [
        target.model_copy(update={"needs": [needed for needed in target.needs if needed in targets]})
        for target in targets.values()
    ]
