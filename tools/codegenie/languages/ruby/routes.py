"""The routes that Rails draws."""

from typing import NamedTuple

from tree_sitter import Node

from codegenie.languages.extraction.dialect import parts_of
from codegenie.languages.records import UNKNOWN, Router, joined
from codegenie.languages.routing import ANY, HTTP_METHODS, Call, Routing

_VERBS = {**{method.lower(): method for method in HTTP_METHODS}, "match": ANY, "mount": ANY}
# Each action of a resource: its methods, whether it is a member's, and what follows in its path.
_ACTIONS = {
    "index": (("GET",), False, ""),
    "create": (("POST",), False, ""),
    "new": (("GET",), False, "new"),
    "show": (("GET",), True, ""),
    "edit": (("GET",), True, "edit"),
    "update": (("PATCH", "PUT"), True, ""),
    "destroy": (("DELETE",), True, ""),
}


class _Place(NamedTuple):
    path: str = ""
    module: str = ""
    controller: str = ""
    collection: str = ""
    member: str = ""


def _singular(name: str) -> str:
    if name.endswith("ies"):
        return f"{name[:-3]}y"
    return name[:-2] if name.endswith(("sses", "xes", "ches", "shes")) else name.removesuffix("s")


class _Drawing:
    def __init__(self, routing: Routing) -> None:
        self._routing = routing

    def _word(self, node: Node) -> str:
        is_symbol = "symbol" in node.type or node.type in ("bare_string", "constant", "scope_resolution")
        return self._routing.text(node).strip(":") if is_symbol else self._routing.path(node)

    def _arguments(self, call: Call) -> tuple[list[str], dict[str, list[str]]]:
        options = {}
        for key, *values in (parts_of(argument) for argument in call.arguments if argument.type == "pair"):
            items = [item for value in values for item in (parts_of(value) if "array" in value.type else [value])]
            options[self._word(key)] = [*map(self._word, items)]
            if key.type == "string":  # `get "a" => "b#c"`
                return [self._word(key)], options | {"to": options[self._word(key)]}
        return [self._word(argument) for argument in call.arguments if argument.type != "pair"], options

    def _add(self, method: str, path: str, handler: str, call: Call) -> None:
        self._routing.add(Router(UNKNOWN), method, path, handler or None, call.node.children[0])

    def _resource(self, call: Call, name: str, options: dict[str, list[str]], place: _Place) -> _Place:
        is_plural = call.name == "resources"
        collection, key = joined(place.path, *options.get("path", [name])), "".join(options.get("param", ["id"]))
        member = f"{collection}/:{key}" if is_plural else collection
        controller = place.module + "".join(options.get("controller", [name if is_plural else f"{name}s"]))
        for action, (methods, is_members, ending) in _ACTIONS.items():
            is_drawn = action in options.get("only", _ACTIONS) and action not in options.get("except", ())
            for method in methods if is_drawn and (is_plural or action != "index") else ():
                self._add(method, joined(member if is_members else collection, ending), f"{controller}#{action}", call)
        nested = f"{collection}/:{_singular(name)}_{key}" if is_plural else collection
        return _Place(nested, place.module, controller, collection, member)

    def _inner_place(self, call: Call, place: _Place) -> _Place:
        """Adds the call's own routes."""
        words, options = self._arguments(call)
        target = "".join(options.get("to", ()))
        if call.name == "root":
            self._add("GET", joined(place.path), place.module + (target or "".join(words)), call)
        elif call.name in _VERBS and words:
            base = {"member": place.member, "collection": place.collection}.get(
                "".join(options.get("on", ())), place.path
            )
            action = "".join(options.get("action", words[:1]))
            handler = (
                place.module + target if target else f"{place.controller}#{action}" if place.controller else words[0]
            )
            for method in [via.upper().replace("ALL", ANY) for via in options.get("via", ())] or [_VERBS[call.name]]:
                self._add(method, joined(base, *options.get("at", words[:1])), handler, call)
        elif call.name in ("resources", "resource") and words:
            return [self._resource(call, name, options, place) for name in words][-1]
        elif call.name in ("namespace", "scope"):
            module = "".join(
                f"{name}/" for name in options.get("module", words[:1] if call.name == "namespace" else ())
            )
            return place._replace(
                path=joined(place.path, *options.get("path", words[:1])), module=place.module + module
            )
        elif call.name in ("member", "collection"):
            return place._replace(path=place.member if call.name == "member" else place.collection)
        return place

    def draw(self) -> None:
        pending = [(self._routing.reading.root, _Place())]
        while pending:
            node, place = pending.pop()
            if (call := self._routing.call(node)) and not call.receiver:
                place = self._inner_place(call, place)
            pending += [(part, place) for part in reversed(parts_of(node)) if part.type != "argument_list"]


def read(routing: Routing) -> None:
    _Drawing(routing).draw()
