"""Generates docs/reference.md from the command line's parsers and the list of verbs."""

import argparse
import importlib

from codegenie.cli.main import COMMANDS
from codegenie.query.verbs import VERBS, verb_named
from tests.docs.rule_reference import table


def _flags(parser, command=""):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                yield from _flags(inner, name)
        elif not isinstance(action, argparse._HelpAction) and action.help not in (None, argparse.SUPPRESS):
            value = "|".join(action.choices) if action.choices else action.metavar if action.nargs != 0 else None
            yield [f"`{' '.join(filter(None, [command, *action.option_strings, value]))}`", action.help]


def _verb(verb):
    own = [name for name in verb.options if name not in ("limit", "offset")]
    flags = (f"--{name.replace('_', '-')}" for name in [*own, *verb.drawings])
    fields = getattr(verb.result_type, "model_fields", None) or verb.result_type.__dataclass_fields__
    return [
        f"`{' '.join(filter(None, [verb.name, verb.usage, *flags]))}`",
        verb.summary,
        f"`{', '.join(fields)}`",
        ", ".join(f"**`{tool.name}`**" if tool.core else f"`{tool.name}`" for tool in verb.tools),
    ]


def render():
    blocks = ["# Reference", "Generated from the code by `tools/test tests/docs --update-golden`."]
    for name, summary in COMMANDS.items():
        parser = argparse.ArgumentParser(add_help=False)
        importlib.import_module(f"codegenie.cli.commands.{name}").add_arguments(parser)
        flags = list(_flags(parser))
        blocks += [f"## {name}", f"{summary}.", *([table(["Argument", "Meaning"], flags)] if flags else [])]
    blocks += [
        "## Verbs",
        "Each takes `--limit` and `--offset`. `codegenie query VERB --help` explains its other options. Tools in bold are `core`.",
        table(["Verb", "Answers", "A result", "MCP tools"], [_verb(verb_named(name)) for name in VERBS]),
    ]
    return "\n\n".join(blocks) + "\n"
