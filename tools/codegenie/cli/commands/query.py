"""`codegenie query`."""

import json
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from pathlib import Path
from typing import Any, NamedTuple

from codegenie.cli.answers import describe, remarks
from codegenie.gather.errors import CommandError, Exit
from codegenie.gather.terminal import printable, say
from codegenie.query import Context, NoContext, QueryError


class _Verb(NamedTuple):
    """It calls the method of `Context` that has its name."""

    arguments: str  # As its usage shows them: `[X]` is optional, and `X...` is several.
    options: tuple[str, ...]
    summary: str


_VERBS = {
    "summary": _Verb("", (), "the repository at a glance"),
    "reverse-lookup": _Verb("FILE", ("depth", "limit"), "the files that import it"),
    "tests-exercising": _Verb("FILE|SYMBOL", ("limit",), "the tests that run it"),
    "refs": _Verb("SYMBOL", ("limit",), "its uses"),
    "callers": _Verb("SYMBOL", ("depth", "limit"), "what calls it, here and in other repositories"),
    "traverse-call-graph": _Verb("SYMBOL", ("direction", "depth", "limit"), "what it calls, or what calls it"),
    "consumers": _Verb("PACKAGE", ("depth", "limit"), "the repository's packages that depend on it"),
    "producers": _Verb("PACKAGE", ("depth", "limit"), "the repository's packages that it depends on"),
    "owners": _Verb("FILE", ("limit",), "who owns it"),
    "blast-radius": _Verb("[FILE...]", ("since", "limit"), "all that a change affects, as far as production"),
    "validation-plan": _Verb("[FILE...]", ("since", "limit"), "the commands and tests to run for a change"),
    "constraints": _Verb("[PATH...]", ("task", "limit"), "the rules and exceptions that bear on them"),
    "policy": _Verb("", (), "the policies, and the Dockerfiles that break them"),
    "dockerfile": _Verb("[NAME]", ("limit",), "its stages and settings"),
    "runtime-requirements": _Verb("[NAME]", ("limit",), "what an image needs as it runs"),
    "docs": _Verb("WORD...", ("limit",), "search the skills, decision records, notes and docs"),
    "document": _Verb("[NAME]", ("offset", "limit"), "the text of one of them"),
    "find-sinks": _Verb("[CATEGORY]", ("limit",), "where untrusted data ends up"),
    "track-taint": _Verb("PLACE", ("limit",), "the data flows through a file, FILE:LINE or symbol"),
    "bundle": _Verb("TCCM", ("limit",), "run a task-class context manifest"),
}
_DRAWN = ("mermaid", "markdown")


def _count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError("must be a whole number, 0 or more")
    return int(text)


_OPTIONS: dict[str, dict[str, Any]] = {
    "depth": {"type": _count, "metavar": "N", "help": "how many steps to follow (default: 1; 0 means all)"},
    "limit": {"type": _count, "metavar": "N", "help": "the most results (0 means all)"},
    "since": {"metavar": "REF", "help": "also take the files that differ from where HEAD forked from REF"},
    "task": {"metavar": "NAME", "help": "such as distroless_migration"},
    "direction": {"choices": ["callees", "callers"], "help": "default: callees"},
    "offset": {"type": _count, "metavar": "N", "help": "where in a long document to go on"},
}


def _add_common(parser: ArgumentParser) -> None:
    """These may come before the verb or after it."""
    parser.add_argument("--context", type=Path, metavar="DIR", default=SUPPRESS, help="default: found from here upward")
    parser.add_argument("--target", metavar="NAME", default=SUPPRESS, help="ask about one target of a monorepo")
    parser.add_argument(
        "--json", dest="format", action="store_const", const="json", default=SUPPRESS, help="print JSON"
    )


def add_arguments(parser: ArgumentParser) -> None:
    _add_common(parser)
    parser.formatter_class = RawDescriptionHelpFormatter
    parser.epilog = "verbs:\n" + "\n".join(f"  {f'{n} {v.arguments}':30}{v.summary}" for n, v in _VERBS.items())
    parser.set_defaults(context=None, target=None, format="text")
    verbs = parser.add_subparsers(dest="verb", required=True, metavar="VERB")
    for name, verb in _VERBS.items():
        command = verbs.add_parser(name, description=f"Shows {verb.summary}.", allow_abbrev=False)
        if verb.arguments:
            several, optional = "..." in verb.arguments, verb.arguments.startswith("[")
            number = ("*" if optional else "+") if several else "?" if optional else None
            command.add_argument("subject", nargs=number, metavar=verb.arguments.strip("[.]"))
        for option, settings in _OPTIONS.items():
            if option in verb.options:
                command.add_argument(f"--{option}", **settings)
            elif option in ("depth", "limit"):  # Every verb takes these, so that a script can pass them to any.
                command.add_argument(f"--{option}", type=_count, help=SUPPRESS)
        for form in _DRAWN if name == "blast-radius" else ():
            command.add_argument(
                f"--{form}",
                dest="format",
                action="store_const",
                const=form,
                default=SUPPRESS,
                help=f"print {form.title()}",
            )
        _add_common(command)


def _ask(options: Namespace) -> Any:
    verb = _VERBS[options.verb]
    subject = [" ".join(options.subject) if options.verb == "docs" else options.subject] if verb.arguments else []
    settings = {name: value for name in verb.options if (value := getattr(options, name)) is not None}
    context = Context(options.context, target=options.target, relative_to=Path.cwd())
    try:
        return getattr(context, options.verb.replace("-", "_"))(*subject, **settings)
    except QueryError as error:
        exit_code = Exit.NO_CONTEXT if isinstance(error, NoContext) else Exit.BAD_ARGUMENTS
        raise CommandError(exit_code, error.message, error.hint) from None


def run(options: Namespace) -> Exit:
    answer = _ask(options)
    if options.format == "json":
        print(json.dumps(answer.to_data()))
    elif options.format in _DRAWN:
        from codegenie.query.blast.render import to_markdown, to_mermaid

        print((to_mermaid if options.format == "mermaid" else to_markdown)(answer), end="")
    elif text := describe(answer.to_data()):
        print(printable(text.expandtabs(4)), flush=True)
    for remark in remarks(answer) if options.format in ("text", "mermaid") else ():
        say(remark)
    return Exit.OK
