"""Turns the calls in BUILD files into targets, and their labels into files and other targets."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from codegenie.ecosystems.bazel.build_files import Call, StarlarkFile, StarlarkFiles
from codegenie.ecosystems.bazel.labels import Label, is_marked, parse_label
from codegenie.ecosystems.bazel.modules import Module, file_name
from codegenie.ecosystems.bazel.npm_links import linked_labels
from codegenie.ecosystems.bazel.values import texts_in
from codegenie_schemas.slices.bazel_graph import BuildFile, GraphModule, GraphTarget, target_id

_OUTPUTS = ("out", "outs", "output", "outputs")
_HOLD_LABELS = {
    "actual",
    "data",
    "deps",
    "embed",
    "embedsrcs",
    "hdrs",
    "main",
    "resources",
    "src",
    "srcs",
    "tests",
    "tools",
}
_HOLD_NO_LABEL = {
    *("name", "visibility", "tags", "size", "timeout", "licenses", "features", "deprecation", "importpath", "imports"),
    *("cmd", "cmd_bash", "copts", "defines", "includes", "linkopts", "local_defines", *_OUTPUTS),
}
_OWN_CODE = ("srcs", "src", "main", "entry_point")
_WRITTEN_LABEL = re.compile(r"""(?<![\w/:])(?:@[\w.+-]*)?//[\w./+-]*(?::[\w./+=,@~-]+)?|(?<=["']):[\w./+-]+""")
_FLAG_PATH = re.compile(r"(?:%workspace%/|\./)?([\w.-]+(?:/[\w.-]+)*)")
_ALL = ("all", "*", "all-targets")


@dataclass
class _Package:
    file: StarlarkFile
    calls: dict[str, Call]
    makers: dict[str, str] = field(default_factory=dict)  # For each declared output, the target's name.


@dataclass
class _Needs:
    sources: set[str] = field(default_factory=set)
    targets: set[str] = field(default_factory=set)
    external: set[str] = field(default_factory=set)


def _image_names(call: Call) -> list[str]:
    """What the push and load rules of rules_oci, rules_docker and rules_img call an image."""
    registry, repository = (call.attributes.get(key) for key in ("registry", "repository"))
    named = ["/".join(texts_in([registry, repository]))] if isinstance(repository, str) else []
    return [*named, *texts_in(call.attributes.get("repo_tags"))] if "image" in call.attributes else []


class Graph:
    def __init__(self, modules: Mapping[str, Module]) -> None:
        self._modules, self._files = modules, StarlarkFiles(modules)
        self._packages = {
            (module.root, package): self._read(module, package, name)
            for module in modules.values()
            for package, name in module.build_files.items()
        }

    def _read(self, module: Module, package: str, name: str) -> _Package:
        file = self._files.read(module, name, package)
        read = _Package(file, {call.name: call for call in file.calls})
        for line in file.undecided[:1]:
            # It stands for whatever the statements that were not worked out make.
            everything = {"srcs": module.package_files[package], "hidden": sorted(file.labels)}
            read.calls["all"] = Call("unknown", "all", everything, line, is_test=True, is_exact=False)
            message = "Only Bazel can work this out, so it is taken to use all of its package"
            module.probe.warn("not_static", message, module.path(name), line)
        for call in read.calls.values():
            outputs = texts_in([call.attributes.get(key) for key in _OUTPUTS])
            read.makers |= {output.removeprefix(":"): call.name for output in outputs}
        return read

    def _possible_makers(self, package: _Package, name: str) -> list[str]:
        """For a name that no call declares: an implicit output, or a target that another module's macro makes."""
        alike = [own for own in package.calls if own in name]
        return [max(alike, key=len), *(["all"] if "all" in package.calls else [])] if alike else list(package.calls)

    def _resolve(self, label: Label, user: Module, needs: _Needs, *, is_surely_a_label: bool) -> None:
        module = self._modules.get(user.repositories.get(label.repository, ""))
        if module is None:
            needs.external.add(str(label))
            return
        package, name = self._packages.get((module.root, label.package)), file_name(label)
        made_by = [] if package is None else [package.makers[label.name]] if label.name in package.makers else []
        if package and label.name in package.calls and label.name not in _ALL:
            made_by = [label.name]
        elif name in module.files:
            needs.sources.add(module.path(name))
        elif package and not made_by and is_surely_a_label:
            inside = [path for path in module.package_files[label.package] if path.startswith(f"{label.name}/")]
            needs.sources.update(module.path(file_name(label._replace(name=path))) for path in inside)
            made_by = [] if inside else self._possible_makers(package, label.name)
        needs.targets.update(target_id(module.root, str(Label("", label.package, own))) for own in made_by)

    def _needs(self, texts: Iterable[tuple[str, bool]], module: Module, package: str) -> _Needs:
        needs = _Needs()
        for text, is_surely_a_label in texts:
            if label := parse_label(text, package):
                self._resolve(label, module, needs, is_surely_a_label=is_surely_a_label)
        return needs

    def _labels_of(self, call: Call, package: _Package) -> Iterator[tuple[str, bool]]:
        for key, value in call.attributes.items():
            if key not in _HOLD_NO_LABEL:
                is_guess = key == "hidden" and not call.is_exact
                for text in texts_in(value):
                    yield text, (is_marked(text) and not is_guess) or key in _HOLD_LABELS
        if call.rule == "npm_link_all_packages":
            yield from ((label, False) for label in linked_labels(package.file.module, package.file.package))
        if call.rule == "test_suite" and not call.attributes.get("tests"):
            yield from ((name, True) for name, other in package.calls.items() if other.is_test)

    def targets(self) -> Iterator[GraphTarget]:
        for (root, name), package in self._packages.items():
            module = package.file.module
            for call in package.calls.values():
                label = str(Label("", name, call.name))
                needs = self._needs(self._labels_of(call, package), module, name)
                written = texts_in([call.attributes.get(key) for key in _OWN_CODE])
                own_code = self._needs(((text, False) for text in written), module, name).sources
                yield GraphTarget(
                    label=label,
                    rule=call.rule,
                    path=module.path(module.build_files[name]),
                    line=call.line,
                    module=root,
                    test=call.is_test,
                    manual="manual" in texts_in(call.attributes.get("tags")),
                    exact=call.is_exact,
                    sources=sorted(needs.sources),
                    test_sources=sorted(own_code) if call.is_test and call.rule != "unknown" else [],
                    needs=sorted(needs.targets - {target_id(root, label)}),
                    external=sorted(label for label in needs.external if label != "//conditions:default"),
                    image_names=_image_names(call),
                )

    def build_files(self) -> Iterator[BuildFile]:
        for (_, name), package in self._packages.items():
            module = package.file.module
            yield BuildFile(path=module.path(module.build_files[name]), loads=sorted(package.file.loads))

    def module(self, module: Module) -> GraphModule:
        """Toolchains, extensions, lockfiles and patches are named in its settings, and may bear on any target."""
        written = [
            text for name in module.settings for text in _WRITTEN_LABEL.findall(_without_comments(module.text(name)))
        ]
        loads: dict[str, StarlarkFile] = {}
        for label in filter(None, (parse_label(text, "") for text in written)):
            if label.name.endswith(".bzl") and not label.repository:
                loads[module.path(file_name(label))] = self._files.read(module, file_name(label), label.package)
        written += [text for file in loads.values() for text in file.labels if not text.startswith(":")]
        beneath = tuple(text[2:].partition("...")[0] for text in written if text.startswith("//") and "..." in text)
        written += [
            f"//{package}:{call.name}"
            for package in module.build_files
            for call in self._packages[module.root, package].calls.values()
            if f"{package}/".startswith(beneath) and call.rule.endswith(("toolchain", "platform"))
        ]
        # Such as the script of `--workspace_status_command`.
        flags = " ".join(module.text(name) for name in module.settings if name.endswith("bazelrc"))
        written += [f"//:{path}" for path in _FLAG_PATH.findall(_without_comments(flags)) if path in module.files]
        needs = self._needs(((text, text.endswith(":all")) for text in written), module, "")
        settings = {*map(module.path, module.settings), *needs.sources, *loads}.union(
            *(file.loads for file in loads.values())
        )
        return GraphModule(path=module.root, settings=sorted(settings), needs=sorted(needs.targets))


def _without_comments(text: str) -> str:
    return re.sub(r"(?m)(?:^|\s)#.*", "", text)
