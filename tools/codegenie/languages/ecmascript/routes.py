"""The routes of Express, Fastify, Koa, Hono, NestJS and Next.js."""

import re

from tree_sitter import Node

from codegenie.languages import records
from codegenie.languages.extraction.dialect import parts_of
from codegenie.languages.extraction.reading import Reading
from codegenie.languages.records import UNKNOWN, Route, Router, joined
from codegenie.languages.routing import ANY, HTTP_METHODS, Call, Routing

_HINT = re.compile(rb"""\.(?:get|post|put|patch|delete|del|head|options|all|route|use)\(\s*["'`]/""")
_WORDS = (b"express'", b'express"', b"astify", b"koa", b"Hono")
_METHODS = {**{method.lower(): method for method in HTTP_METHODS[:7]}, "all": ANY, "del": "DELETE"}
_MAKERS = {"Router", "express", "Fastify", "fastify", "Koa", "KoaRouter", "Hono", "route"}
_CHAINED = {*_METHODS, "use", "register", "routes", "middleware", "prefix", "withTypeProvider"}
_ROUTER_NAME = re.compile(r"(?i)(?:.*\.)?(?:\w*(?:app|router|server|fastify|routes?)|instance)")
_NO_HANDLER = ("object", "string", "template_string", "number")
_NEXT_FILE = re.compile(
    r"(.*?)(?:^|/)(?:src/)?(?:app/((?:[^/]+/)*)(route|page)|pages/((?:[^/]+/)*[^/_.][^/.]*))\.[jt]sx?"
)


class _Routing(Routing):
    def is_made(self, base: Node) -> bool:
        call = self.call(base)
        return super().is_made(base) or (
            call is not None and bool(re.fullmatch(r"require\(.(?:express|fastify|@?koa.router).\)", call.name))
        )

    def is_router(self, base: Node) -> bool:
        parameter = self.parameter_of(base)
        given_to = parameter and self.reading.scopes.at(parameter.start_byte).binder().node.parent
        call = self.call(given_to.parent) if given_to and given_to.parent else None
        return (
            self.is_made(base)
            or bool(call and call.name == "register")
            or bool(
                given_to
                and given_to.type == "assignment_expression"
                and self.text(given_to).startswith("module.exports")
            )
            or bool(_ROUTER_NAME.fullmatch(self.text(base)[:100]))
        )

    def option(self, options: Node | None, *names: str) -> Node | None:
        for pair in parts_of(options) if options and options.type == "object" else ():
            key = pair.child_by_field_name("key") or pair.child_by_field_name("name") or pair
            if self.text(key).strip("\"'") in names:
                return pair.child_by_field_name("value") or pair
        return None

    def paths(self, node: Node) -> list[str]:
        return [self.path(part) for part in (parts_of(node) if node.type == "array" else [node])]

    def _add_route(self, call: Call, receiver: Node, base: Node) -> None:
        made, arguments = self.call(base), call.arguments
        if made and made.name == "route":  # `router.route('/a').get(handler)`
            self.add(self.router(receiver), _METHODS[call.name], "", self.name_of(arguments[-1]), arguments[0])
            return
        handler = self.option(arguments[-1], "handler") or arguments[-1]
        if len(arguments) < 2 or handler.type in _NO_HANDLER:
            return
        is_named = len(arguments) > 2 and (self.string(arguments[1]) or "").startswith("/")  # Koa's routes may be.
        for path in self.paths(arguments[1 if is_named else 0]):
            if path.startswith(("/", "*")) or (self.is_made(base) and path[:1] in ("$", "")):
                self.add(self.router(receiver), _METHODS[call.name], path, self.name_of(handler), arguments[0])

    def _add_described(self, receiver: Node, options: Node) -> None:
        url, methods = self.option(options, "url", "path"), self.option(options, "method")
        for method in self.paths(methods) if url and methods else ():
            handler = self.name_of(self.option(options, "handler"))
            self.add(self.router(receiver), method.upper(), self.path(url or options), handler, options)

    def _read_call(self, call: Call, receiver: Node) -> None:
        base, (first, *others) = self.base(receiver), call.arguments
        if not self.is_router(base):
            return
        if call.name in _METHODS:
            self._add_route(call, receiver, base)
        elif call.name == "route" and first.type == "object":
            self._add_described(receiver, first)
        elif call.name == "route":
            self.mount(self.router(receiver), self.router(others[0] if others else call.node), self.path(first))
        elif call.name == "prefix":
            self.mount(None, self.router(receiver), self.path(first))
        elif call.name == "register":
            prefix = self.option(others[0] if others else None, "prefix")
            self.mount(self.router(receiver), self.router(first), self.path(prefix) if prefix else "")
        elif call.name == "use":
            has_prefix = first.type == "array" or self.string(first) is not None
            for prefix_text in self.paths(first) if has_prefix else [""]:
                for child in others if has_prefix else call.arguments:
                    self.mount(self.router(receiver), self.router(child), prefix_text)

    def _indexed(self, call: Call) -> Node | None:
        callee = call.node.child_by_field_name("function")
        is_computed = callee and callee.type == "subscript_expression" and not call.receiver
        return callee.child_by_field_name("object") if callee and is_computed else None

    def read_calls(self) -> None:
        calls = self.calls()
        for call in calls:
            if (
                call.name in ("Router", "KoaRouter")
                and call.arguments
                and (prefix := self.option(call.arguments[0], "prefix"))
            ):
                self.mount(None, self.router(call.node), self.path(prefix))
            elif len(call.arguments) > 1 and (receiver := self._indexed(call)):  # `app[method](path, handler)`
                if self.is_router(self.base(receiver)):
                    path, handler = self.path(call.arguments[0]), self.name_of(call.arguments[-1])
                    self.add(self.router(receiver), ANY, path, handler, call.arguments[0])
            elif call.receiver and call.arguments and (call.name in _CHAINED or call.name == "route"):
                self._read_call(call, call.receiver)
        self.mount_passed(calls, {*_CHAINED, "route"})

    def read_controllers(self) -> None:
        prefixes: dict[int, list[str]] = {}
        for decorator, draft in self.decorators():
            if not (call := self.call(parts_of(decorator)[0])):
                continue
            written = (self.option(call.arguments[0], "path") or call.arguments[0]) if call.arguments else None
            paths = self.paths(written) if written and written.type != "object" else [""]
            if call.name == "Controller":
                prefixes[draft.number] = paths
            elif call.name.lower() in _METHODS and draft.parent:
                for path in (
                    joined(prefix, path) for prefix in prefixes.get(draft.parent.number, ()) for path in paths
                ):
                    self.add(Router(UNKNOWN), _METHODS[call.name.lower()], path, draft.qualified, decorator)


def _read_next(reading: Reading) -> None:
    """Whether the package uses Next.js is not in this file, so the routes name what they need."""
    if not (found := _NEXT_FILE.fullmatch(reading.path)):
        return
    folders = [name for name in (found[2] or found[4] or "").split("/") if name and name[0] not in "(@"]
    if any(name.startswith("_") for name in folders):
        return
    path = joined(*(folders[:-1] if found[4] and folders[-1:] == ["index"] else folders))
    router = Router(UNKNOWN, records.NEEDS_PACKAGE + "next")
    lines = {
        draft.name: draft.name_node.start_point[0] + 1 for draft in reading.drafts if draft.flags & records.EXPORTED
    }
    exported = {export.name for export in reading.exports} | lines.keys()
    if found[3] == "route":
        served = [(method, method) for method in HTTP_METHODS if method in exported]
    elif exported & {records.DEFAULT_EXPORT, records.WHOLE_MODULE}:
        served = [(ANY if found[4] and folders[0] == "api" else "GET", records.DEFAULT_EXPORT)]
    else:
        served = []
    reading.routes += [
        Route(router, method, path, name, lines.get(name, 1), lines.get(name, 1)) for method, name in served
    ]


def read(reading: Reading) -> None:
    if _HINT.search(reading.code) or any(word in reading.code for word in _WORDS):
        _Routing(reading, _MAKERS, _CHAINED).read_calls()
    if b"@Controller" in reading.code:
        _Routing(reading).read_controllers()
    _read_next(reading)
