"""Reports where JavaScript and TypeScript choose at run time what to load or call."""

from codegenie import sdk
from codegenie.syntax.languages import family_of
from codegenie_schemas.slices.node_reflection import DecoratorUse, NodeReflectionFacts, Site


def gather(probe: sdk.Probe) -> NodeReflectionFacts:
    files = probe.stream("reflection", concerns=lambda path: family_of(path) == "ecmascript").items()
    return NodeReflectionFacts(
        sites=[Site(path=path, line=line, kind=kind) for path, facts in files for line, kind in facts["sites"]],
        decorators=[
            DecoratorUse(path=path, name=name, line=line, count=count)
            for path, facts in files
            for line, count, name in facts["decorators"]
        ],
    )


if __name__ == "__main__":
    sdk.run(gather)
