"""The routes of net/http, gin, chi, echo, fiber and gorilla/mux."""

import re

from tree_sitter import Node

from codegenie.languages.extraction.reading import Reading
from codegenie.languages.routing import ANY, HTTP_METHODS, Call, Routing

_HINT = re.compile(rb'"net/http"|gin-gonic|go-chi|labstack/echo|gorilla/mux|gofiber|httprouter')
_METHODS = {**{name: method for method in HTTP_METHODS for name in (method, method.title())}, "Any": ANY, "All": ANY}
_GROUPS = ("Group", "PathPrefix", "Route")
_MAKERS = {"NewServeMux", "NewRouter", "NewMux", "Default", "New", *_GROUPS}
_CHAINED = {"With", "Use", "Subrouter", "StrictSlash"}
_HANDLING = ("Handle", "HandleFunc", "Handler", "HandlerFunc", "Method", "MethodFunc", "Add")
_ROUTER_TYPE = re.compile(
    r"\b(?:gin|chi|echo|mux|fiber|http)\.(?:Engine|Router|RouterGroup|IRouter|IRoutes|Mux|Echo|Group|App|ServeMux)\b"
)
_OWN_PACKAGES = ("gin", "echo", "fiber", "httprouter")


class _Routing(Routing):
    def is_made(self, base: Node) -> bool:
        call = self.call(base)
        if call and call.name in ("New", "Default"):
            return call.receiver is not None and self.text(call.receiver) in _OWN_PACKAGES
        return super().is_made(base)

    def is_router(self, base: Node) -> bool:
        parameter = self.parameter_of(base)
        return bool(parameter and parameter.parent and _ROUTER_TYPE.search(self.text(parameter.parent)))

    def _method(self, node: Node) -> str | None:
        name = (self.string(node) or self.text(node).removeprefix("http.Method")).upper()
        return name if name in HTTP_METHODS else None

    def _chained_methods(self, call: Call) -> list[str]:
        """gorilla's `.Methods("GET")`."""
        outer = call.node.parent and call.node.parent.parent and self.call(call.node.parent.parent)
        return [*filter(None, map(self._method, outer.arguments))] if outer and outer.name == "Methods" else []

    def _read_handling(self, call: Call, receiver: Node) -> None:
        method = _METHODS.get(call.name) or (self._method(call.arguments[0]) if len(call.arguments) > 2 else None)
        written, *handlers = call.arguments[1:] if method and call.name not in _METHODS else call.arguments
        first, _, rest = self.path(written).partition(" ")
        method, path = (first, rest.strip()) if first in HTTP_METHODS and rest else (method, self.path(written))
        base = self.base(receiver)
        is_sure = self.is_made(base) or self.is_router(base) or call.name == "HandleFunc"
        if not (is_sure or path.startswith("/")) or (self.text(receiver) == "http" and call.name in _METHODS):
            return
        stripping = self.call(handlers[-1])
        if stripping and stripping.name == "StripPrefix" and len(stripping.arguments) == 2:
            inner = stripping.arguments[1]
            self.mount(self.router(receiver), self.router(inner), self.path(stripping.arguments[0]))
            if self.is_made(self.base(inner)):
                return
        elif self.is_made(self.base(handlers[-1])):
            self.mount(self.router(receiver), self.router(handlers[-1]), "")
            return
        # echo takes its middleware after the handler, and the others before it.
        handler = handlers[0 if b"labstack/echo" in self.reading.code else -1]
        for name in self._chained_methods(call) or [method or ANY]:
            self.add(self.router(receiver), name, path, self.name_of(handler), written)

    def read(self) -> None:
        calls = self.calls()
        for call in calls:
            if not (call.receiver and call.arguments):
                continue
            first, last = call.arguments[0], call.arguments[-1]
            if call.name in _GROUPS or call.name == "Mount":
                prefix = "" if first.type == "func_literal" else self.path(first)
                is_given = last.type == "func_literal" or call.name in ("Mount", "Route")
                self.mount(self.router(call.receiver), self.router(last if is_given else call.node), prefix)
            elif (call.name in _METHODS or call.name in _HANDLING) and len(call.arguments) > (
                2 if call.name == "Add" else 1
            ):
                self._read_handling(call, call.receiver)
        self.mount_passed(calls, {*_METHODS, *_HANDLING, "Mount", "StripPrefix"})


def read(reading: Reading) -> None:
    if _HINT.search(reading.code):
        _Routing(reading, _MAKERS, _CHAINED).read()
