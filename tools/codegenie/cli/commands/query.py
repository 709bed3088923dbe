"""`codegenie query`."""

import json
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from inspect import Parameter
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from codegenie.cli.answers import describe, remarks
from codegenie.gather.errors import CommandError, Exit
from codegenie.gather.terminal import printable, say
from codegenie.query import Answer, Context, NoContext, QueryError
from codegenie.query.verb import Verb
from codegenie.query.verbs import VERBS, verb_named


def _count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError("must be a whole number, 0 or more")
    return int(text)


def _settings(option: Parameter) -> dict[str, Any]:
    """For `add_argument`."""
    kind, help_text = get_args(option.annotation)
    if kind is bool:
        return {"action": "store_true", "help": help_text}
    if option.default:
        help_text += f" (default: {option.default})"
    literal = next((member for member in (kind, *get_args(kind)) if get_origin(member) is Literal), None)
    values = {"choices": get_args(literal)} if literal else {"type": _count, "metavar": "N"} if kind is int else {}
    return {"help": help_text, **values}


def _add_format(parser: ArgumentParser, name: str) -> None:
    help_text = f"print {name.upper() if name == 'json' else name.title()}"
    parser.add_argument(f"--{name}", dest="format", action="store_const", const=name, default=SUPPRESS, help=help_text)


def _add_common(parser: ArgumentParser) -> None:
    """These may come before the verb or after it."""
    parser.add_argument("--context", type=Path, metavar="DIR", default=SUPPRESS, help="default: found from here upward")
    parser.add_argument("--target", metavar="NAME", default=SUPPRESS, help="ask about one target of a monorepo")
    parser.add_argument("--refresh", action="store_true", default=SUPPRESS, help="first gather what has changed")
    _add_format(parser, "json")


def _add_verb(command: ArgumentParser, verb: Verb) -> None:
    command.description = verb.summary
    if verb.usage:
        several, optional = "..." in verb.usage, verb.usage.startswith("[")
        number = ("*" if optional else "+") if several else "?" if optional else None
        command.add_argument("subject", nargs=number, metavar=verb.usage.strip("[.]"))
    for name, option in verb.options.items():
        command.add_argument(f"--{name.replace('_', '-')}", **_settings(option))
    if "depth" not in verb.options:  # Every verb takes it, so that a script can pass it to any.
        command.add_argument("--depth", type=_count, help=SUPPRESS)
    for name in verb.drawings:
        _add_format(command, name)
    _add_common(command)


class _VerbParser(ArgumentParser):
    """Imports its verb only if that is the one asked for."""

    def parse_known_args(self, args: Sequence[str] | None = None, namespace: Any = None) -> Any:  # type: ignore[override]
        if not self.description:
            _add_verb(self, verb_named(self.prog.rpartition(" ")[2]))
        return super().parse_known_args(args, namespace)


def _list_verbs() -> str:
    return "verbs:\n" + "\n".join(f"  {f'{v.name} {v.usage}':30}{v.summary}" for v in map(verb_named, VERBS))


def add_arguments(parser: ArgumentParser) -> None:
    _add_common(parser)
    parser.formatter_class = RawDescriptionHelpFormatter
    own_help = parser.format_help
    parser.format_help = lambda: f"{own_help()}\n{_list_verbs()}\n"  # type: ignore[method-assign]
    parser.set_defaults(context=None, target=None, refresh=False, format="text")
    verbs = parser.add_subparsers(dest="verb", required=True, metavar="VERB", parser_class=_VerbParser)
    for name in VERBS:
        verbs.add_parser(name, allow_abbrev=False)


def _ask(verb: Verb, options: Namespace) -> Answer[Any]:
    subject = [options.subject] if verb.usage else []
    if "..." in verb.usage and not verb.takes_several:
        subject = [" ".join(options.subject)]
    settings = {name: value for name in verb.options if (value := getattr(options, name)) is not None}
    context = Context(options.context, target=options.target, relative_to=Path.cwd())
    try:
        if options.refresh:
            from codegenie.cli.refreshing import refresh

            refresh(context, options.context)
        return verb.ask(context.snapshot(), *subject, **settings)
    except QueryError as error:
        exit_code = Exit.NO_CONTEXT if isinstance(error, NoContext) else Exit.BAD_ARGUMENTS
        raise CommandError(exit_code, error.message, error.hint) from None


def run(options: Namespace) -> Exit:
    verb = verb_named(options.verb)
    answer = _ask(verb, options)
    if options.format == "json":
        print(json.dumps(answer.to_data()))
    elif options.format in verb.drawings:
        print(verb.drawings[options.format](answer), end="")
    elif text := describe(answer.to_data()):
        print(printable(text.expandtabs(4)), flush=True)
    for remark in remarks(answer) if options.format not in ("json", "markdown") else ():
        say(remark)
    return Exit.OK
