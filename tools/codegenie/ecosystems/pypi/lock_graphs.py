"""The graphs in uv.lock, poetry.lock and pdm.lock."""

import re
from collections import defaultdict
from collections.abc import Iterator

from codegenie import sdk
from codegenie.ecosystems.lock_graph import Copy, LockGraph
from codegenie.ecosystems.pypi.requirement import normalized


def is_local(package: sdk.Node) -> bool:
    source = package["source"]
    in_folder = any(key in source for key in ("editable", "virtual", "directory")) or source["type"].text == "directory"
    return in_folder or not (package["path"].text or ".whl").endswith((".whl", ".zip", ".tar.gz"))


def _name(entry: sdk.Node) -> str:
    return normalized(entry["name"].text or "")


def _origin(package: sdk.Node) -> str:
    return " ".join([*package["source"].text_items().values(), *package["revision"].texts()])


def uv_graph(packages: list[sdk.Node]) -> LockGraph:
    """A package with an extra is a copy of its own, so that only those who ask for the extra get what it adds."""
    graph, versions = LockGraph(), defaultdict(list)
    for package in packages:
        versions[_name(package)].append(package["version"].text)

    def keys(entry: sdk.Node) -> Iterator[str]:
        for version in entry["version"].texts() or versions[_name(entry)]:
            yield from (f"{_name(entry)} {version} {extra}" for extra in ["", *entry["extra"].texts()])

    for package in packages:
        name, version = _name(package), package["version"].text
        lists = [("", package["dependencies"]), *package["optional-dependencies"].items()]
        if is_local(package):
            direct = graph.direct[name] = {}
            for _, entries in (*lists, *package["dev-dependencies"].items()):
                for entry in entries.elements():
                    direct.setdefault(_name(entry), []).extend(keys(entry))
        elif version:
            for extra, entries in lists:
                needs = [key for entry in entries.elements() for key in keys(entry)]
                graph.copies[f"{name} {version} {extra}"] = Copy(name, version, needs, _origin(package))
    return graph


def graph_by_names(packages: list[sdk.Node]) -> LockGraph:
    """Poetry has a table of a package's dependencies, and PDM a list of requirements."""
    graph = LockGraph()
    for position, package in enumerate(packages):
        if not is_local(package) and (version := package["version"].text):
            written = package["dependencies"].keys() or package["dependencies"].texts()
            needs = [normalized(re.split(r"[^\w.-]", text)[0]) for text in written]
            graph.copies[str(position)] = Copy(_name(package), version, needs, _origin(package))
    graph.link_by_name()
    return graph
