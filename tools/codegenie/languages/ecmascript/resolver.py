"""Resolves each form of import in TypeScript, JavaScript and stylesheets."""

import re
from bisect import bisect_left
from typing import NotRequired, TypedDict

from codegenie import sdk
from codegenie.languages.ecmascript import aliases, stylesheets
from codegenie.languages.ecmascript.specifiers import RELATIVE, Importer, Specifiers, first_file, installed
from codegenie.languages.graph import NOT_FOUND, Files, Graph, Package, Resolution, Unknown
from codegenie.sdk.folders import prefix_of
from codegenie.sdk.paths import ancestors, glob_regex, join, name_of
from codegenie_schemas.slices.import_graph import EdgeKind

_KIND_OF_FORM: dict[str, EdgeKind] = {"type": "type", "dynamic": "dynamic", "glob": "dynamic", "url": "dynamic"}


class _ScriptFile(TypedDict):
    imports: list[tuple[str, str, int]]
    aliases: NotRequired[list[tuple[str, str]]]


class _Resolver(Specifiers):
    def glob(self, pattern: str, importer: Importer) -> Resolution:
        literal = re.split(r"[*?{\[(]", pattern)[0]
        reach = self.computed(f"{literal}*", importer)
        if literal.startswith("/"):  # Vite's root.
            reach = Unknown("computed", prefix=prefix_of(self._package_folder(importer)) + literal[1:])
        elif not (RELATIVE.match(literal) and reach.prefix is not None) or "(" in pattern:
            return reach
        start = reach.prefix or ""
        rest = glob_regex(f"_{pattern[len(literal) :]}" if literal[-1] != "/" else f"_/{pattern[len(literal) :]}")
        below = self._names[bisect_left(self._names, start) : bisect_left(self._names, f"{start}\U0010ffff")]
        return Files(
            tuple(path for path in below if rest.fullmatch(("_/" if literal[-1] == "/" else "_") + path[len(start) :]))
        )

    def existing(self, specifier: str, importer: Importer) -> Files | None:
        """For an address, which names just one file. What is not there may be a folder, or be written as the code runs."""
        return first_file([path if (path := join(importer.folder, specifier)) in self._tree.paths else None])

    def style(self, specifier: str, importer: Importer) -> Resolution:
        """A stylesheet's own folder is searched first, even for a name without `./`."""
        names = [*stylesheets.candidates(specifier := specifier.partition("?")[0].removeprefix("pkg:"))]
        if found := next(filter(None, (self.existing(name, importer) for name in names)), None):
            return found
        if RELATIVE.match(specifier):
            return installed(specifier) or NOT_FOUND
        if specifier.startswith("sass:"):
            return Package(specifier, standard=True)
        answers = [self.resolve(re.sub(r"^~(?!/)", "", name), importer) for name in (specifier, *names)]
        # A load path, which only the build knows, is most often a folder above.
        above = (
            self.existing(name, importer._replace(folder=folder))
            for folder in ancestors(importer.folder)
            for name in names
        )
        return next((answer for answer in (*answers, *above) if isinstance(answer, Files)), answers[0])

    def by_form(self, specifier: str, form: str, importer: Importer) -> Resolution | None:
        match form:
            case "computed":
                return self.computed(specifier, importer)
            case "glob":
                return self.glob(specifier, importer)
            case "style":
                return self.style(specifier, importer)
            case "asset":
                return self.existing(re.split("[?#]", specifier)[0], importer)
            case "url":
                found = self.resolve(specifier, importer) if "." in name_of(specifier).strip(".") else None
                return found if isinstance(found, Files) else None
            case "require" | "dynamic":
                return self.resolve(
                    specifier, importer._replace(condition="require" if form == "require" else "import")
                )
        return self.resolve(specifier, importer)


def link(probe: sdk.Probe, files: dict[str, _ScriptFile], graph: Graph) -> None:
    in_scripts = {path: file["aliases"] for path, file in files.items() if "aliases" in file}
    bundlers = aliases.BundlerAliases(in_scripts | dict(aliases.in_json_settings(probe.files)))
    resolver = _Resolver(probe, bundlers)
    for path, file in files.items():
        if not file["imports"]:
            continue
        importer = resolver.importer(path)
        for specifier, form, line in file["imports"]:
            if (resolution := resolver.by_form(specifier, form, importer)) is not None:
                graph.add(path, specifier, line, resolution, _KIND_OF_FORM.get(form, "value"))
                if form in ("value", "type", "dynamic", "require"):
                    graph.name_module(path, specifier, resolution)
