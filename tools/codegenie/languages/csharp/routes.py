"""The routes of ASP.NET's attributes and minimal APIs."""

import re
from collections import defaultdict

from codegenie.languages.extraction.dialect import child_of_type, parts_of
from codegenie.languages.extraction.reading import Reading
from codegenie.languages.extraction.scopes import Draft
from codegenie.languages.records import UNKNOWN, Router, joined
from codegenie.languages.routing import ANY, HTTP_METHODS, Routing

_ATTRIBUTE = re.compile(r"(?:Http(Get|Post|Put|Patch|Delete|Head|Options)|Route)(?:Attribute)?\s*(?:\(|$)")
_MAPPING = {f"Map{method.title()}": method for method in HTTP_METHODS} | {"Map": ANY, "MapMethods": ANY}
_CHAINED = {"RequireAuthorization", "WithTags", "WithOpenApi", "AddEndpointFilter", "HasApiVersion", "RequireCors"}


def _read_controllers(routing: Routing) -> None:
    attributes = defaultdict(list)
    for node, draft in routing.decorators():
        if found := _ATTRIBUTE.match(routing.text(node)):
            arguments = map(parts_of, parts_of(child_of_type(node, "attribute_argument_list")))
            template = next((routing.path(parts[0]) for parts in arguments if len(parts) == 1), None)
            attributes[draft].append((found[1] and found[1].upper(), template, node))
    for action, own in attributes.items():
        controller: Draft | None = action.parent
        if action.kind != "method" or controller is None:
            continue
        prefixes = [template or "" for _, template, _ in attributes.get(controller, ())] or [""]
        shared = [template for method, template, _ in own if not method]
        has_verbs = any(method for method, _, _ in own)
        for method, template, node in own:
            for path in ([template] if template is not None else shared or [""]) if method or not has_verbs else ():
                for prefix in [""] if (path or "").startswith(("/", "~/")) else prefixes:
                    whole = joined(prefix, (path or "").removeprefix("~")).replace("[action]", action.name)
                    whole = whole.replace("[controller]", controller.name.removesuffix("Controller"))
                    routing.add(Router(UNKNOWN), method or ANY, whole, f"{controller.name}.{action.name}", node)


def read(reading: Reading) -> None:
    if b"[Http" in reading.code or b"Route(" in reading.code:
        _read_controllers(Routing(reading))
    if b".Map" not in reading.code:
        return
    routing = Routing(reading, {"MapGroup"}, _CHAINED)
    for call in routing.calls():
        if call.receiver and call.name == "MapGroup" and call.arguments:
            routing.mount(routing.router(call.receiver), routing.router(call.node), routing.path(call.arguments[0]))
        elif call.receiver and call.name in _MAPPING and len(call.arguments) > 1:
            first, handler = call.arguments[0], routing.name_of(call.arguments[-1])
            if call.name != "Map" or routing.string(first):
                routing.add(routing.router(call.receiver), _MAPPING[call.name], routing.path(first), handler, first)
