"""Resolves C# names to the files that declare them. A `using` alone leads to no file: only what is used through it does."""

from collections import defaultdict

from codegenie import sdk
from codegenie.languages.graph import Files, Graph, Package, Resolution, tie
from codegenie.languages.namespaces import Declarers, NamedFile, outward
from codegenie.sdk.paths import folder_of, nearest


class CsharpFile(NamedFile):
    extensions: list[str]  # Its extension methods, each after its namespace.
    calls: dict[str, int]  # The names that it calls, each with its first line.


def _resolution(paths: list[str], declarers: Declarers) -> Resolution:
    """Several files of one project are the parts of one type."""
    return Files(tuple(paths)) if len({nearest(path, declarers.projects) for path in paths}) == 1 else tie(paths)


def link(probe: sdk.Probe, files: dict[str, CsharpFile], graph: Graph) -> None:
    declarers = Declarers(files, frozenset(folder_of(name) for name in probe.names if name.endswith(".csproj")))
    everywhere: dict[str | None, list[str]] = defaultdict(list)
    extensions: dict[str, list[str]] = defaultdict(list)
    for path, file in files.items():
        everywhere[nearest(path, declarers.projects)] += [
            name for name, bound, _ in file["imports"] if bound == "global"
        ]
        for name in file["extensions"]:
            extensions[name].append(path)
    for path, file in files.items():
        opened = [name for name, bound, _ in file["imports"] if bound == "*"] + everywhere[
            nearest(path, declarers.projects)
        ]
        for name, bound, line in file["imports"]:
            if name not in declarers.namespaces and not declarers.of(name, path):
                package = name if bound in ("*", "global") else name.rpartition(".")[0] or name
                graph.add(path, name, line, Package(package, standard=name.partition(".")[0] == "System"))
        for name, namespace, line in file["uses"]:
            if paths := declarers.first(name, [""] if namespace is None else [*outward(namespace), *opened], path):
                graph.add(path, name, line, _resolution(paths, declarers))
        for name in file["declares"]:
            parts = declarers.of(name, path)
            graph.add(path, name, 1, Files(tuple(parts) if nearest(path, declarers.projects) else ()))
        visible = {*opened, *(outer for _, namespace, _ in file["uses"] for outer in outward(namespace or ""))}
        for name, line in file["calls"].items() if extensions else ():
            graph.add(
                path,
                name,
                line,
                Files(tuple(other for outer in visible for other in extensions.get(f"{outer}.{name}", ()))),
            )
