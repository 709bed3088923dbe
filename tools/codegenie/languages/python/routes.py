"""The routes of FastAPI, Flask and Django."""

import re

from tree_sitter import Node

from codegenie.languages.extraction.dialect import parts_of
from codegenie.languages.extraction.reading import Reading
from codegenie.languages.records import Router
from codegenie.languages.routing import ANY, HTTP_METHODS, Call, Routing

_HINT = re.compile(
    rb"@[\w.]+\.(?:get|post|put|patch|delete|head|options|route|api_route|websocket)\(|fastapi|flask|_router\(|_blueprint\("
)
_MAKERS = {"APIRouter", "FastAPI", "Blueprint", "Flask", "DefaultRouter", "SimpleRouter"}
_METHODS = {**{method.lower(): method for method in HTTP_METHODS}, "websocket": "GET"}
_LISTING_METHODS = ("route", "api_route", "add_url_rule", "add_api_route")
_PREFIXES = ("prefix", "url_prefix")
_DJANGO_PATHS = ("path", "re_path", "url")


class _Routing(Routing):
    def keyword(self, call: Call, *names: str) -> Node | None:
        for argument in call.arguments:
            if argument.type == "keyword_argument" and self.text(parts_of(argument)[0]) in names:
                return parts_of(argument)[-1]
        return None

    def argument(self, call: Call, position: int, *names: str) -> Node | None:
        positional = [argument for argument in call.arguments if argument.type != "keyword_argument"]
        return self.keyword(call, *names) or (positional[position] if position < len(positional) else None)

    def _add_route(self, call: Call, handler: str | None) -> None:
        written = self.argument(call, 0, "path", "rule")
        if not (call.receiver and written):
            return
        path = self.path(written)
        if not (path[:1] in ("/", "") or self.is_made(self.base(call.receiver))):
            return
        listed = [self.path(method).upper() for method in parts_of(self.keyword(call, "methods"))]
        for method in [_METHODS[call.name]] if call.name in _METHODS else listed or ["GET"]:
            self.add(self.router(call.receiver), method, path, handler, call.node)

    def read_routers(self) -> None:
        for decorator, draft in self.decorators():
            call = self.call(parts_of(decorator)[0])
            if call and (call.name in _METHODS or call.name in _LISTING_METHODS):
                self._add_route(call, draft.qualified)
        for call in self.calls():
            prefix = self.path(written) if (written := self.keyword(call, *_PREFIXES)) else ""
            if call.name in _MAKERS and prefix:
                self.mount(None, self.router(call.node), prefix)
            elif call.name == "add_url_rule":
                self._add_route(call, self.name_of(self.argument(call, 2, "view_func")))
            elif call.name == "add_api_route":
                self._add_route(call, self.name_of(self.argument(call, 1, "endpoint")))
            elif call.receiver and call.name in ("include_router", "register_blueprint"):
                if child := self.argument(call, 0, "router", "blueprint"):
                    # What a blueprint is registered with takes the place of its own prefix.
                    replaces = bool(prefix) and call.name == "register_blueprint"
                    self.mount(self.router(call.receiver), self.router(child), prefix, replaces=replaces)
            elif call.receiver and call.name == "mount" and (child := self.argument(call, 1, "app")):
                self.mount(self.router(call.receiver), self.router(child), self.path(call.arguments[0]))

    def _list_of(self, node: Node) -> Router:
        """The list of patterns that a node is, or lies in: one that is included in place, or else a variable."""
        outer: Node | None = node
        while outer:
            if (
                outer.type == "argument_list"
                and outer.parent
                and (call := self.call(outer.parent))
                and call.name == "include"
            ):
                return Router(0, f"{call.node.start_byte}")
            if outer.type in ("assignment", "augmented_assignment"):
                return Router(self.reading.expressions.free(self.text(parts_of(outer)[0]), 0))
            outer = outer.parent
        return Router(self.reading.expressions.free("urlpatterns", 0))

    def _included(self, include: Call) -> Router:
        first = include.arguments[0]
        first = parts_of(first)[0] if first.type == "tuple" and parts_of(first) else first
        expressions = self.reading.expressions
        if (module := self.string(first)) and re.fullmatch(r"[\w.]+", module):
            self.reading.imports.append((module, "", first.start_point[0] + 1))
            return Router(expressions.member(expressions.module(module), "urlpatterns"))
        if (
            first.type == "attribute"
            and self.text(first).endswith(".urls")
            and self.is_made(self.base(parts_of(first)[0]))
        ):
            return self.router(parts_of(first)[0])
        if first.type in ("identifier", "attribute"):  # A list, or a module that has one.
            return Router(
                expressions.union([expressions.of(first), expressions.member(expressions.of(first), "urlpatterns")])
            )
        return Router(0, f"{include.node.start_byte}")

    def read_django(self) -> None:
        for call in self.calls():
            written, view = self.argument(call, 0, "route", "prefix"), self.argument(call, 1, "view", "viewset")
            if not (written and view):
                continue
            path, include = self.path(written), self.call(view)
            if call.name == "register" and call.receiver and self.is_made(self.base(call.receiver)):
                self.add(self.router(call.receiver), ANY, f"{path}/", self.name_of(view), call.node)
            elif call.name in _DJANGO_PATHS and include and include.name == "include" and include.arguments:
                self.mount(self._list_of(call.node), self._included(include), path)
            elif call.name in _DJANGO_PATHS:
                handler = self.name_of(include.receiver if include and include.name == "as_view" else view)
                self.add(self._list_of(call.node), ANY, path, handler, call.node)


def read(reading: Reading) -> None:
    if _HINT.search(reading.code):
        _Routing(reading, _MAKERS).read_routers()
    if b"urlpatterns" in reading.code or b"rest_framework" in reading.code:
        _Routing(reading, _MAKERS).read_django()
