"""The routes of axum."""

from codegenie.languages.extraction.reading import Reading
from codegenie.languages.routing import ANY, HTTP_METHODS, Routing

_METHODS = {**{method.lower(): method for method in HTTP_METHODS}, "any": ANY}
_CHAINED = {
    "route",
    "route_service",
    "nest",
    "merge",
    "layer",
    "route_layer",
    "with_state",
    "fallback",
    "nest_service",
    "clone",
}


def read(reading: Reading) -> None:
    if b"Router" not in reading.code:
        return
    routing = Routing(reading, {"new"}, _CHAINED)
    for call in routing.calls():
        if not (call.receiver and call.arguments):
            continue
        first, last = call.arguments[0], call.arguments[-1]
        if call.name in ("nest", "merge"):
            routing.mount(
                routing.router(call.receiver), routing.router(last), routing.path(first) if first != last else ""
            )
        served = routing.call(last) if call.name == "route" and first != last else None
        while served:  # `get(a).post(b)`
            if method := _METHODS.get(served.name.removesuffix("_service")):
                handler = routing.name_of(served.arguments[0] if served.arguments else None)
                routing.add(routing.router(call.receiver), method, routing.path(first), handler, first)
            served = served.receiver and routing.call(served.receiver)
