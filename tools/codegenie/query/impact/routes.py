"""The repository's routes, and the edges from a file to those that it serves."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from codegenie.query.graph import Edge
from codegenie.query.impact.layout import Layout
from codegenie.query.impact.nodes import Edges, Node
from codegenie.query.linking.routes import Routers
from codegenie.query.linking.stored import StoredCode
from codegenie.query.snapshot import Snapshot, with_folders
from codegenie.query.store.index import Index

_RAILS_ROUTES = re.compile(r"(.*?)config/routes(?:/.+)?\.rb")


@dataclass(frozen=True)
class ServedRoute:
    method: str
    """In capitals. `ANY` if the code does not say, and `RPC` for gRPC."""
    path: str
    """As written, after its routers' prefixes. `${name}` stands for a part that is computed."""
    file: str
    line: int
    handler: str | None = None
    """As written. A function without a name has none."""


def _depends_on(index: Index, file: str, package: str) -> bool:
    users = index.column("SELECT consumer FROM third_party WHERE name = ?", package)
    return index.view(Layout).package_of(file) in users or any(
        index.rows("SELECT 1 FROM files WHERE folder = ? AND path GLOB ?", folder, f"*{package}.config.*")
        for folder in with_folders(file)
    )


def all_routes(index: Index) -> list[ServedRoute]:
    """Those that tests set up come last."""
    routers = Routers(
        index.view(StoredCode).linker, index.column("SELECT file FROM records WHERE has_routes = 1 ORDER BY file")
    )
    routes = {
        ServedRoute(served.route.method, served.path, served.file, served.route.line, served.route.handler)
        for served in routers.served()
        if not served.needs or _depends_on(index, served.file, served.needs)
    }
    tests = index.view(Layout).tests
    return sorted(
        routes,
        key=lambda route: (route.file in tests, route.file, route.line, route.path, route.method, route.handler or ""),
    )


def _routes_by_file(index: Index) -> dict[str, list[ServedRoute]]:
    """A file that names a route imports its handler, but for Rails, which finds the controller by its name."""
    by_file = defaultdict(list)
    tests = index.view(Layout).tests
    for route in index.view(all_routes):
        if route.file not in tests:
            by_file[route.file].append(route)
        if (rails := _RAILS_ROUTES.fullmatch(route.file)) and route.handler:
            by_file[f"{rails[1]}app/controllers/{route.handler.partition('#')[0]}_controller.rb"].append(route)
    return dict(by_file)


class RouteRule:
    def __init__(self, snapshot: Snapshot, _: Collection[str]) -> None:
        self._by_file = snapshot.index.view(_routes_by_file)

    def follow(self, node: Node) -> Edges:
        for route in self._by_file.get(node.path, ()) if node.kind == "file" else ():
            name = f"{route.method} {route.path}"
            yield Edge(Node("route", name, route.file), f"{node.path} serves {name}", line=route.line)
